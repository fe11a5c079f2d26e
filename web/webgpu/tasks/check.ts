import { formatNumber } from '../../../labs/basics/units';
import { WORD } from '../../../labs/runtime/memory';
import { advancePattern, patternWords, POISON, type Pattern } from '../../../labs/runtime/pattern';
import { failedCheck } from '../../../labs/team/checks';
import type { WebGpuLab } from '../measure/lab';
import { measure, numberBenchmark, subjectsOf } from '../measure/timing';
import { checkArray, fill, randomPattern, workgroupsFor } from '../measure/verifier';
import { randomOddLength, pipelineWith, timedSize, WrongShader, type Task } from './task';

function flipRandomBit(words: Uint32Array, index: number): void {
  words[index] = (words[index] ?? 0) ^ (1 << (Math.random() * 32));
}

/** What may have happened to a transfer, and what that does to the words that were sent. */
const TRANSFERS: Record<string, (words: Uint32Array, pattern: Pattern) => unknown> = {
  'arrived whole': () => undefined,
  'never happened': (words) => words.fill(POISON),
  'delivered zeros': (words) => words.fill(0),
  'was shifted by a word': (words, pattern) =>
    words.set(patternWords(advancePattern(pattern, 1), words.length)),
  'delivered an earlier pattern': (words) => words.set(patternWords(randomPattern(), words.length)),
  'flipped one bit in its first word': (words) => flipRandomBit(words, 0),
  'flipped one bit in its last word': (words) => flipRandomBit(words, words.length - 1),
};

/** Gives a function that runs the learner's shader over a buffer, and reads back its count of wrong words. */
function shaderCounter(
  lab: WebGpuLab,
  pipeline: GPUComputePipeline,
  data: GPUBuffer,
  { first, step }: Pattern,
) {
  const count = lab.buffer(WORD);
  const launch = lab.prepareLaunch(
    pipeline,
    [data, lab.bufferWith([first, step]), count],
    workgroupsFor(lab, data.size),
  );
  return async () => {
    lab.submit((encoder) => encoder.clearBuffer(count));
    lab.dispatch(launch);
    const [wrongWords = 0] = await lab.read(count);
    return wrongWords;
  };
}

async function testShader(lab: WebGpuLab, pipeline: GPUComputePipeline): Promise<void> {
  for (const [whatHappened, spoil] of Object.entries(TRANSFERS)) {
    const pattern = randomPattern();
    const words = patternWords(pattern, randomOddLength());
    spoil(words, pattern);
    const countOnGpu = shaderCounter(lab, pipeline, lab.bufferWith(words), pattern);
    const found = await countOnGpu();
    const wanted = checkArray(words, pattern)?.wrongWords ?? 0;
    if (found !== wanted) {
      throw new WrongShader(
        `In a transfer that ${whatHappened}, your check counted ${formatNumber(found)} wrong words, and the true count is ${formatNumber(wanted)}.`,
      );
    }
  }
}

function expectNoWrongWords(found: number) {
  return found === 0 ? undefined : failedCheck('It found wrong words in a large transfer that had none.');
}

async function measureBeforeAndAfter(lab: WebGpuLab, pipeline: GPUComputePipeline): Promise<void> {
  const size = timedSize(lab);
  const data = lab.buffer(size);
  const array = new Uint32Array(size / WORD);
  const pattern = await fill(lab, data);
  const time = subjectsOf(size, 'us', 'before');
  const countOnCpu = async () => checkArray(await lab.read(data, array), pattern)?.wrongWords ?? 0;
  const before = numberBenchmark(lab, countOnCpu, expectNoWrongWords);
  const after = numberBenchmark(lab, shaderCounter(lab, pipeline, data, pattern), expectNoWrongWords);
  await measure(lab, time('before', 'Before: read back, and check on the CPU'), before);
  await measure(lab, time('after', 'After: your check'), after);
}

export const check: Task = {
  async attempt(lab, code) {
    const pipeline = await pipelineWith(lab, code, 'read-only-storage', 'read-only-storage', 'storage');
    await testShader(lab, pipeline);
    await measureBeforeAndAfter(lab, pipeline);
  },
};
