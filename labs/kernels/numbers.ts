// Floating-point kernels that several workloads use, and what their references share.
import { range } from '../basics/lists';
import { addToReport, defineKernel, type Words } from '../runtime/kernel';
import { NO_MISMATCH } from '../runtime/pattern';

/** native/kernels/hash.cuh. */
export function scramble(index: number, seed: number): number {
  let mixed = Math.imul(index + 1, 0x9e37_79b1) + Math.imul(seed, 0x85eb_ca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0_aaad);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

/** Indexing that a kernel's own bounds make safe. For one type only, or it would be ten times slower. */
export const item = (numbers: Float32Array, index: number) => numbers[index] ?? NaN;

export const asFloats = ({ buffer }: Uint32Array) => new Float32Array(buffer);
export const floats = (words: Words) => asFloats(words.read());
export const store = (words: Words, { buffer }: Float32Array | Float64Array) =>
  words.write(new Uint32Array(buffer));

/** Rewrites each float of a buffer, given its old value and its index. */
export const update = (words: Words, change: (value: number, index: number) => number) =>
  store(words, floats(words).map(change));

export function reportWhere(report: Words, count: number, isWrong: (index: number) => boolean): void {
  const wrong = range(count).filter(isWrong);
  addToReport(report, { wrongWords: wrong.length, firstWrong: wrong[0] ?? NO_MISMATCH.firstWrong });
}

export const fillRandom = defineKernel({
  name: 'fillRandom',
  module: 'numbers',
  signature: { data: 'write', words: 'u32', first: 'u32', low: 'f32', high: 'f32' },
  numeric: 'compute',
  cost: () => ({ efficiency: 0.7 }),
  reference({ data, words, first, low, high }) {
    store(
      data,
      new Float32Array(words).map(
        (_, index) => low + ((high - low) * (scramble(first + index, 0) >>> 8)) / 2 ** 24,
      ),
    );
  },
});

export const addFloats = defineKernel({
  name: 'addFloats',
  module: 'numbers',
  signature: { sum: 'update', addend: 'read', words: 'u32' },
  numeric: 'compute',
  cost: () => ({ efficiency: 0.7 }),
  reference({ sum, addend }) {
    const other = floats(addend);
    update(sum, (value, index) => value + item(other, index));
  },
});

export const compareReplicas = defineKernel({
  name: 'compareReplicas',
  module: 'numbers',
  signature: { own: 'read', other: 'read', words: 'u32', report: 'update' },
  numeric: 'check',
  cost: () => ({ efficiency: 0.7 }),
  reference({ own, other, words, report }) {
    const a = floats(own);
    const b = floats(other);
    reportWhere(report, words, (index) => a[index] !== b[index]);
  },
});
