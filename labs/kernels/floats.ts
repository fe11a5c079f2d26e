// What the references of the floating-point kernels share.
import { range } from '../basics/lists';
import { addToReport, type Words } from '../runtime/kernel';
import { NO_MISMATCH } from '../runtime/pattern';

/** Indexing that a kernel's own bounds make safe. For one type only, or it would be ten times slower. */
export const floatAt = (numbers: Float32Array, index: number) => numbers[index] ?? NaN;

export const asFloats = ({ buffer }: Uint32Array) => new Float32Array(buffer);

export const readFloats = (words: Words) => asFloats(words.read());

export const writeFloats = (words: Words, { buffer }: Float32Array | Float64Array) =>
  words.write(new Uint32Array(buffer));

/** Rewrites each float of a buffer, given its old value and its index. */
export const updateFloats = (words: Words, change: (value: number, index: number) => number) =>
  writeFloats(words, readFloats(words).map(change));

/** Adds to a checking kernel's report those of `count` indices that are wrong. */
export function reportWhere(report: Words, count: number, isWrong: (index: number) => boolean): void {
  const wrong = range(count).filter(isWrong);
  addToReport(report, { wrongWords: wrong.length, firstWrong: wrong[0] ?? NO_MISMATCH.firstWrong });
}
