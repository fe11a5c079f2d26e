import { formatNumber, MiB } from '../../../labs/basics/units';
import { WORD } from '../../../labs/runtime/memory';
import { advancePattern, POISON, type Pattern } from '../../../labs/runtime/pattern';
import { failedCheck } from '../../../labs/team/checks';
import { eachInTurn, measure, subjectsOf } from '../measure/timing';
import { arrayOf, checkArray, fill, freshPattern, groupsFor } from '../measure/verifier';
import { awkwardLength, pipelineWith, Wrong, type Task } from './task';

function flipped(words: Uint32Array, index: number): void {
  words[index] = (words[index] ?? 0) ^ (1 << (Math.random() * 32));
}

const TRANSFERS: Record<string, (words: Uint32Array, pattern: Pattern) => unknown> = {
  'arrived whole': () => undefined,
  'never happened': (words) => words.fill(POISON),
  'delivered zeros': (words) => words.fill(0),
  'was shifted by a word': (words, pattern) =>
    words.set(arrayOf(words.byteLength, advancePattern(pattern, 1))),
  'delivered an earlier pattern': (words) => words.set(arrayOf(words.byteLength, freshPattern())),
  'flipped one bit in its first word': (words) => flipped(words, 0),
  'flipped one bit in its last word': (words) => flipped(words, words.length - 1),
};

export const check: Task = {
  async attempt(bench, code) {
    const pipeline = await pipelineWith(bench, code, 'read-only-storage', 'read-only-storage', 'storage');
    function counter(data: GPUBuffer, { first, step }: Pattern) {
      const wrong = bench.buffer(WORD);
      const launch = bench.launch(
        pipeline,
        [data, bench.holding([first, step]), wrong],
        groupsFor(bench, data.size),
      );
      return async () => {
        bench.submit((encoder) => encoder.clearBuffer(wrong));
        bench.dispatch(launch);
        return (await bench.read(wrong))[0] ?? 0;
      };
    }

    for (const [story, spoil] of Object.entries(TRANSFERS)) {
      const pattern = freshPattern();
      const words = arrayOf(awkwardLength() * WORD, pattern);
      spoil(words, pattern);
      const found = await counter(bench.holding(words), pattern)();
      const wanted = checkArray(words, pattern)?.wrongWords ?? 0;
      if (found !== wanted)
        throw new Wrong(
          `In a transfer that ${story}, your check counted ${formatNumber(found)} wrong words, and the true count is ${formatNumber(wanted)}.`,
        );
    }

    const size = bench.fit(64 * MiB);
    const data = bench.buffer(size);
    const array = new Uint32Array(size / WORD);
    const pattern = await fill(bench, data);
    const time = subjectsOf(size, 'us', 'before');
    const onCpu = async () => checkArray(await bench.read(data, array), pattern)?.wrongWords ?? 0;
    for (const [name, title, count] of [
      ['before', 'Before: read back, and check on the CPU', onCpu],
      ['after', 'After: your check', counter(data, pattern)],
    ] as const) {
      let found = NaN;
      await measure(bench, time(name, title), {
        timed: eachInTurn(bench, async () => (found = await count())),
        poison: () => void (found = NaN),
        check: () =>
          found === 0 ? undefined : failedCheck('It found wrong words in a large transfer that had none.'),
      });
    }
  },
};
