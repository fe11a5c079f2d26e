import type { Measurement } from '../../result/result';

/** A wrong address spoils whole words. Single bits are spoilt by a memory or a signal. */
export const onlyFlippedBits = (wrong: Measurement[]) =>
  wrong.every(({ mismatch }) => mismatch?.looks === 'bit-flip');
