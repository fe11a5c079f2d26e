// Integer kernels, whose results stay patterns and so can be checked word for word at any size.
import { range } from '../basics/lists';
import { defineKernel } from '../runtime/kernel';
import { mapPattern, type Pattern } from '../runtime/pattern';

export const MULTIPLIER = 1_664_525;

/** Folds `steps` steps of x → multiplier × x + 1 into one of x → times × x + plus, by repeated squaring. */
export function churnAsOneStep(steps: number, multiplier = MULTIPLIER): [times: number, plus: number] {
  let times = 1;
  let plus = 0;
  let strideTimes = multiplier;
  let stridePlus = 1;
  for (let left = steps; left > 0; left >>>= 1) {
    if (left & 1) {
      times = Math.imul(times, strideTimes);
      plus = (Math.imul(plus, strideTimes) + stridePlus) | 0;
    }
    stridePlus = (Math.imul(stridePlus, strideTimes) + stridePlus) | 0;
    strideTimes = Math.imul(strideTimes, strideTimes);
  }
  return [times, plus];
}

/** What the kernel `churn` makes of a pattern. */
export const patternAfterChurn = (pattern: Pattern, steps: number) =>
  mapPattern(pattern, ...churnAsOneStep(steps));

export const churn = defineKernel({
  name: 'churn',
  module: 'churn',
  signature: { output: 'write', input: 'read', words: 'u32', steps: 'u32', multiplier: 'u32' },
  // Recent GPUs multiply integers on half of their FP32 lanes.
  cost: ({ words, steps }) => ({
    efficiency: 0.7,
    arithmetic: { operations: 2 * words * steps, efficiency: 0.49 },
  }),
  reference({ output, input, steps, multiplier }) {
    output.copyFrom(input);
    output.map(...churnAsOneStep(steps, multiplier));
  },
});

export const foldWords = defineKernel({
  name: 'foldWords',
  module: 'churn',
  signature: { output: 'write', input: 'read', words: 'u32', rows: 'u32' },
  cost: () => ({ efficiency: 0.7 }),
  reference({ output, input, words, rows }) {
    output.fill(0);
    for (const row of range(rows)) output.add(input.subrange(row * words, words));
  },
});
