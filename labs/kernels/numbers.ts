// Floating-point kernels that several workloads use.
import { defineKernel } from '../runtime/kernel';
import { floatAt, readFloats, reportWhere, updateFloats, writeFloats } from './floats';

/** The same function as in native/kernels/hash.cuh. */
export function scramble(index: number, seed: number): number {
  let mixed = Math.imul(index + 1, 0x9e37_79b1) + Math.imul(seed, 0x85eb_ca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0_aaad);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

export const fillRandom = defineKernel({
  name: 'fillRandom',
  module: 'numbers',
  signature: { data: 'write', words: 'u32', first: 'u32', low: 'f32', high: 'f32' },
  numeric: 'compute',
  cost: () => ({ efficiency: 0.7 }),
  reference({ data, words, first, low, high }) {
    writeFloats(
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
    const other = readFloats(addend);
    updateFloats(sum, (value, index) => value + floatAt(other, index));
  },
});

export const compareReplicas = defineKernel({
  name: 'compareReplicas',
  module: 'numbers',
  signature: { own: 'read', other: 'read', words: 'u32', report: 'update' },
  numeric: 'check',
  cost: () => ({ efficiency: 0.7 }),
  reference({ own, other, words, report }) {
    const a = readFloats(own);
    const b = readFloats(other);
    reportWhere(report, words, (index) => a[index] !== b[index]);
  },
});
