// What the first wrong words say about how they went wrong.
import { range } from '../basics/lists';
import type { WrongData } from '../result/result';
import { POISON, SEED_STEP, wordAt, type Mismatch, type Pattern } from '../runtime/pattern';

const FARTHEST = { seeds: 256, words: 4096 };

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
  if (all((found, wanted) => ((found ^ wanted) & ((found ^ wanted) - 1)) === 0)) return 'bit-flip';
  if (offBy(-SEED_STEP, FARTHEST.seeds)) return 'stale';
  return offBy(step, FARTHEST.words) || offBy(-step, FARTHEST.words) ? 'shifted' : 'other';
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
