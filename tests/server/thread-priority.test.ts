import { readdirSync } from 'node:fs';
import { getPriority } from 'node:os';
import { expect, it, onTestFinished } from 'vitest';
import { serveClass } from '../support/class';

it.runIf(process.platform === 'linux')(
  'simulates for a class at a lower priority than it replies',
  async () => {
    const lab = await serveClass();
    onTestFinished(() => lab.stop());
    await lab.instructor.run({ experiment: 'timing', machine: 'teaching-rig' });

    const threads = readdirSync(`/proc/${lab.pid}/task`).map(Number);
    expect(getPriority(lab.pid)).toBe(getPriority());
    expect(Math.max(...threads.map((thread) => getPriority(thread)))).toBe(Math.min(19, getPriority() + 5));
  },
);
