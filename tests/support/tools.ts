// What some suites need from the computer. Without it they skip, and the run's last line says so; under CI they fail.
// The tools are listed in prepare-tools.ts.
import { describe, inject, it } from 'vitest';
import { describeMissing } from './skip-reporter.js';

const tools = inject('tools');

/** The browser's path. */
export const chromium = tools.chromium.found;

export function suiteNeeding(needs, title, body) {
  const missingTools = needs.map((id) => tools[id]).filter((tool) => !tool.found);
  if (missingTools.length === 0) return describe(title, body);
  return it(title, ({ skip, task }) => {
    task.meta.missingTools = missingTools;
    const message = `needs ${describeMissing(missingTools)}`;
    if (process.env.CI) throw new Error(`"${title}" ${message}`);
    skip(message);
  });
}
