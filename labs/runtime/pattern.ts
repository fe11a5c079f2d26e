// The test pattern: each word is the last plus a large odd step, wrapping round at 32 bits. No two indices
// share a word, so shifted or stale data is wrong everywhere. Patterns add up to patterns, so sums can be checked.

export interface Pattern {
  first: number;
  step: number;
}

export interface Mismatch {
  wrongWords: number;
  /** The index of the first wrong word. Meaningless when there is none. */
  firstWrong: number;
}

export const NO_MISMATCH: Mismatch = { wrongWords: 0, firstWrong: 0xffff_ffff };

/** Written over a destination before a copy, so that a copy that never happened cannot pass. */
export const POISON = 0xdead_beef;

export const SEED_STEP = 0x85eb_ca6b;
const WORD_STEP = 0x9e37_79b1;

export const patternOf = (seed: number): Pattern => ({
  first: (WORD_STEP + Math.imul(seed, SEED_STEP)) >>> 0,
  step: WORD_STEP,
});

export const wordAt = ({ first, step }: Pattern, index: number) => (first + Math.imul(index, step)) >>> 0;

/** The same pattern, starting further on. */
export const advancePattern = (pattern: Pattern, words: number): Pattern => ({
  first: wordAt(pattern, words),
  step: pattern.step,
});

export const addPatterns = (a: Pattern, b: Pattern): Pattern => ({
  first: (a.first + b.first) >>> 0,
  step: (a.step + b.step) >>> 0,
});

/** What a pattern becomes when each word is multiplied, and then has something added. */
export const mapPattern = ({ first, step }: Pattern, times: number, plus: number): Pattern => ({
  first: (Math.imul(first, times) + plus) >>> 0,
  step: Math.imul(step, times) >>> 0,
});

/** The wrapping sum of a pattern's first so many words, by the formula for an arithmetic series. */
export function sumOfPattern({ first, step }: Pattern, words: number): number {
  const count = BigInt(words);
  return Number(BigInt.asUintN(32, count * BigInt(first) + (BigInt(step) * count * (count - 1n)) / 2n));
}

export function wrappingSum(words: Uint32Array): number {
  let total = 0;
  for (let index = 0; index < words.length; index++) total = (total + (words[index] ?? 0)) | 0;
  return total >>> 0;
}

// The loops below use signed values (`| 0`), so that they stay in machine integers.

export function writePattern(words: Uint32Array, pattern: Pattern): void {
  const step = pattern.step | 0;
  let word = pattern.first | 0;
  for (let index = 0; index < words.length; index++) {
    words[index] = word;
    word = (word + step) | 0;
  }
}

export function comparePattern(words: Uint32Array, pattern: Pattern): Mismatch {
  const signed = new Int32Array(words.buffer, words.byteOffset, words.length);
  const step = pattern.step | 0;
  let wanted = pattern.first | 0;
  let wrongWords = 0;
  let firstWrong = -1;
  for (let index = 0; index < signed.length; index++) {
    if (signed[index] !== wanted) {
      if (wrongWords === 0) firstWrong = index;
      wrongWords++;
    }
    wanted = (wanted + step) | 0;
  }
  return { wrongWords, firstWrong: firstWrong >>> 0 };
}

/** The first so many words of a pattern, in a new array. */
export function patternWords(pattern: Pattern, count: number): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(count);
  writePattern(words, pattern);
  return words;
}
