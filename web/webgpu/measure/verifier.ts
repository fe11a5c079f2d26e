// The lab's rule, for WebGPU: a pattern that differs in every word, poison first, and a check where the data lands.
import { clamp } from '../../../labs/basics/lists';
import { describeMismatch } from '../../../labs/measure/mismatch';
import type { WrongData } from '../../../labs/result/result';
import { WORD } from '../../../labs/runtime/memory';
import {
  comparePattern,
  NO_MISMATCH,
  patternOf,
  POISON,
  writePattern,
  type Pattern,
} from '../../../labs/runtime/pattern';
import code from '../shaders/pattern.wgsl?raw';
import { GROUP, type WebGpuLab } from './lab';

const EXAMPLES = 4;

export const freshPattern = () => patternOf(Math.floor(Math.random() * 2 ** 32));

/** For a shader that loops over its data. */
export const groupsFor = ({ adapter }: WebGpuLab, bytes: number) =>
  clamp(Math.ceil(bytes / (64 * GROUP)), 1, adapter.software ? 8 : 1024);

async function overBuffer(
  bench: WebGpuLab,
  entry: 'fill' | 'check',
  buffer: GPUBuffer,
  { first, step }: Pattern,
) {
  const job = bench.holding([first, step, NO_MISMATCH.wrongWords, NO_MISMATCH.firstWrong]);
  bench.dispatch(
    bench.launch(await bench.pipeline(code, entry), [buffer, job], groupsFor(bench, buffer.size)),
  );
  return job;
}

export async function fill(bench: WebGpuLab, buffer: GPUBuffer, pattern = freshPattern()): Promise<Pattern> {
  await overBuffer(bench, 'fill', buffer, pattern);
  return pattern;
}

export const poison = (bench: WebGpuLab, buffer: GPUBuffer) =>
  fill(bench, buffer, { first: POISON, step: 0 });

export async function check(
  bench: WebGpuLab,
  buffer: GPUBuffer,
  pattern: Pattern,
): Promise<WrongData | undefined> {
  const [, , wrongWords = 0, firstWrong = 0] = await bench.read(
    await overBuffer(bench, 'check', buffer, pattern),
  );
  const words = buffer.size / WORD;
  // A check that never ran would leave no wrong words either, so one word is always looked at from here too.
  const from = wrongWords > 0 ? firstWrong : words - 1;
  const some = await bench.read(buffer, new Uint32Array(Math.min(EXAMPLES, words - from)), from * WORD);
  const mismatch = { wrongWords: Math.max(1, wrongWords), firstWrong: from };
  const found = describeMismatch(mismatch, some, pattern);
  return wrongWords > 0 || found.examples.length > 0 ? { ...mismatch, words, ...found } : undefined;
}

export function arrayOf(bytes: number, pattern: Pattern): Uint32Array<ArrayBuffer> {
  const array = new Uint32Array(bytes / WORD);
  writePattern(array, pattern);
  return array;
}

export function checkArray(array: Uint32Array, pattern: Pattern): WrongData | undefined {
  const mismatch = comparePattern(array, pattern);
  if (mismatch.wrongWords === 0) return undefined;
  const some = array.subarray(mismatch.firstWrong, mismatch.firstWrong + EXAMPLES);
  return { ...mismatch, words: array.length, ...describeMismatch(mismatch, some, pattern) };
}
