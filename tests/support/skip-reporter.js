// The last line of a test run: what had to be skipped, and how to get what that needs.

const list = (names) => new Intl.ListFormat('en-GB').format(names);
const count = (things, noun) => `${things.length} ${noun}${things.length === 1 ? '' : 's'}`;

/** Names each tool once. Tools with the same advice share it: "cuda.h and NVRTC (run this); Chromium (run that)". */
export function describeMissing(tools) {
  const namesByAdvice = new Map();
  for (const { name, advice } of tools) {
    if (!namesByAdvice.has(advice)) namesByAdvice.set(advice, new Set());
    namesByAdvice.get(advice).add(name);
  }
  return [...namesByAdvice]
    .map(([advice, names]) => `${list([...names].sort())} (${advice})`)
    .sort()
    .join('; ');
}

const isSkipped = (test) => test.result().state === 'skipped';

function lastLine(tests) {
  // suiteNeeding puts one test in place of each suite that lacks a tool.
  const suites = tests.filter((test) => test.meta().missingTools);
  const others = tests.filter((test) => isSkipped(test) && !suites.includes(test));
  const sentences = [];
  if (suites.length > 0) {
    const verb = suites.every(isSkipped) ? 'Skipped' : 'Under CI, failed';
    const missing = describeMissing(suites.flatMap((suite) => suite.meta().missingTools));
    sentences.push(`${verb} ${count(suites, 'suite')} for lack of ${missing}.`);
  }
  if (others.length > 0) {
    sentences.push(
      `Skipped ${count(others, 'test')} not for lack of a tool: --reporter=verbose shows which.`,
    );
  }
  return sentences.length > 0 ? sentences.join(' ') : 'Nothing was skipped.';
}

/** A Vitest reporter. Listed after the default one, it prints after the summary. */
export class SkipReporter {
  onInit(vitest) {
    this.logger = vitest.logger;
  }

  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    if (tests.length > 0) this.logger.log(lastLine(tests));
  }
}
