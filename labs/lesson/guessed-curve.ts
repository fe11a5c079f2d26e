// A guess that is a scaling curve is stored as one guess for each of its points.
import { at } from '../basics/lists';
import { formatQuantity } from '../basics/units';
import { isDone } from './done';
import type { PredictBlock } from './lesson';
import type { Work } from './work';

/** The ids under which a guess is stored. The last point of a curve, like a plain guess, has the block's own. */
export function pointIds({ id, counts = [] }: PredictBlock): string[] {
  const earlierPoints = counts.slice(0, -1).map((count) => `${id}.${count}`);
  return [...earlierPoints, id];
}

export function guessedCurve(block: PredictBlock, work: Work) {
  if (!isDone(block, work)) return undefined;
  const ids = pointIds(block);
  return block.counts?.map((devices, index) => ({ devices, speedup: work.guesses[at(ids, index)] ?? 1 }));
}

/** A locked guess in words. */
export function guessText(block: PredictBlock, work: Work): string | undefined {
  const value = work.guesses[block.id];
  if (value === undefined) return undefined;
  const points = guessedCurve(block, work)?.map(({ devices, speedup }) => `${speedup}× on ${devices}`);
  return points?.join(', ') ?? formatQuantity({ value, unit: block.unit });
}
