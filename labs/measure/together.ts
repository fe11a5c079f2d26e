// Transfers that run at once. Given equal bytes, a quick one ends early and leaves the rest with the link to
// themselves, so their rates never held together and must not be added. Here the quick ones are given more to copy.
import { at } from '../basics/lists';
import { sum } from '../basics/statistics';
import { formatRate } from '../basics/units';
import type { Reading } from '../result/readings';
import type { Labels } from '../result/result';
import type { Lab } from './lab';
import { labelled, measureTransfers, trialTimes, type Transfer, type TransferOptions } from './transfers';

const BALANCING_TRIALS = 3;
/** The longest time over the shortest, up to which transfers have ended together. */
const ENDED_TOGETHER = 1.03;
/** If no trial gets below this, more bytes only delay the others: the transfers take turns. */
const TAKING_TURNS = 1.2;

/** The same transfers, with the bytes that make them end together. Gives nothing if they take turns. */
async function balanced(lab: Lab, transfers: Transfer[]): Promise<Transfer[] | undefined> {
  let best: Transfer[] | undefined;
  let leastUneven = TAKING_TURNS;
  let trial = transfers;
  for (let count = 0; count < BALANCING_TRIALS && leastUneven > ENDED_TOGETHER; count++) {
    const times = await trialTimes(lab, trial);
    const uneven = Math.max(...times) / Math.min(...times);
    if (uneven < leastUneven) {
      best = trial;
      leastUneven = uneven;
    }
    const rates = trial.map(({ repeats = 1 }, index) => repeats / at(times, index));
    trial = trial.map((transfer, index) => ({ ...transfer, repeats: at(rates, index) / Math.min(...rates) }));
  }
  return best;
}

/** Reports each transfer's rate while all run. */
export async function measureWhileAllRun(
  lab: Lab,
  transfers: Transfer[],
  options: TransferOptions,
): Promise<void> {
  const together = transfers.map((transfer) => labelled(transfer, 'together'));
  const endingTogether = await balanced(lab, together);
  await measureTransfers(lab, endingTogether ?? together, { ...options, overLongestTime: !endingTogether });
}

/** Reports those rates and their `sum`, and then the `total` for equal bytes. */
export async function measureTogether(
  lab: Lab,
  transfers: Transfer[],
  titles: { sum: string; total: string },
  labels: Labels,
): Promise<void> {
  await measureWhileAllRun(lab, transfers, { total: { name: 'sum', title: titles.sum, labels } });

  lab.step('The same bytes for each, until the last is done');
  const total = { name: 'total', title: titles.total, labels };
  await measureTransfers(lab, transfers, { total, totalOnly: true });
}

/**
 * For a recording that has only rates for equal bytes: the least that they can have added up to while all ran. Once
 * the first had ended, no other can have gone faster than it does alone.
 */
export function leastSumWhileAllRan(alone: Reading[], together: Reading[], total?: Reading) {
  if (!total || alone.length !== together.length) return undefined;
  const quickest = Math.max(...together.map(({ value }) => value));
  const rates = together.map(({ value }, index) => {
    const shareCopiedLater = at(alone, index).value * (1 / value - 1 / quickest);
    return quickest * Math.max(0, 1 - shareCopiedLater);
  });
  return Math.max(total.value, Math.min(sum(rates), sum(together.map(({ value }) => value))));
}

/** A sum that `leastSumWhileAllRan` worked out must not pass for a measured one. */
export function withNoteOnSum(summary: string, sumTogether?: Reading | number): string {
  if (typeof sumTogether !== 'number') return summary;
  return `${summary} The recording has only equal copies, from which the sum while all ran works out at ${formatRate(sumTogether)} or more.`;
}
