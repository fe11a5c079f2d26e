// Sentences for outcomes that cover both a small gain and a loss.
import { formatTimes } from '../basics/units';

/** Below this, a gain is a loss, and not noise. */
const SLOWER_BELOW = 0.97;

/** `gain` is how many times as quick `subject` was as `other`. It was too small to be called a win. */
export function summaryOfSmallGain(subject: string, other: string, gain = 1): string {
  if (gain >= SLOWER_BELOW) return `${subject} gained little or nothing on ${other}.`;
  return `${subject} was slower than ${other}: it took ${formatTimes(1 / gain)} as long.`;
}
