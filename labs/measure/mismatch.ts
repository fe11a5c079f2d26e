// What the first wrong words say about how they went wrong.
import { range } from '../basics/lists';
import type { WrongData } from '../result/result';
import { POISON, SEED_STEP, wordAt, type Mismatch, type Pattern } from '../runtime/pattern';

/** How many patterns back, and how many words to either side, a wrong word is looked for. */
const FARTHEST = { seeds: 256, words: 4096 };

function differInOneBit(a: number, b: number): boolean {
  const bits = a ^ b;
  return (bits & (bits - 1)) === 0;
}

function looksOf(examples: NonNullable<WrongData['examples']>, { step }: Pattern): WrongData['looks'] {
  const all = (test: (found: number, wanted: number) => boolean) =>
    examples.every(({ found, wanted }) => test(found, wanted));
  const offBy = (unit: number, most: number) =>
    range(most).some((times) =>
      all((found, wanted) => (found - wanted - Math.imul(times + 1, unit)) % 2 ** 32 === 0),
    );
  if (examples.length === 0) return 'other';
  if (all((found) => found === POISON)) return 'untouched';
  if (all((found) => found === 0)) return 'zeros';
  if (all((found) => found === 0xffff_ffff)) return 'nan';
  if (all(differInOneBit)) return 'bit-flip';
  if (offBy(-SEED_STEP, FARTHEST.seeds)) return 'stale';
  if (offBy(step, FARTHEST.words) || offBy(-step, FARTHEST.words)) return 'shifted';
  return 'other';
}

/** `words` are those from the first wrong one on. */
export function describeMismatch({ firstWrong }: Mismatch, words: Uint32Array, pattern: Pattern) {
  const examples = [...words]
    .map((found, offset) => ({
      index: firstWrong + offset,
      found,
      wanted: wordAt(pattern, firstWrong + offset),
    }))
    .filter(({ found, wanted }) => found !== wanted);
  return { examples, looks: looksOf(examples, pattern) };
}
