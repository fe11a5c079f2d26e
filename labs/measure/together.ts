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
/** Transfers have ended together if the last took at most this share longer than the first. */
const ENDED_TOGETHER = 0.03;
/** Transfers take turns if other bytes leave them this far apart, or do not halve the gap. */
const TAKING_TURNS = 0.2;

/** The transfers, and the share by which the last to end took longer than the first. */
interface Trial {
  transfers: Transfer[];
  gap: number;
}

/** Gives quick transfers more bytes until all end together. Where that fails, they keep equal bytes. */
async function balance(lab: Lab, equal: Transfer[]): Promise<Trial> {
  const trials: Trial[] = [];
  let transfers = equal;
  while (trials.length < BALANCING_TRIALS) {
    const times = await trialTimes(lab, transfers);
    const trial = { transfers, gap: Math.max(...times) / Math.min(...times) - 1 };
    if (trial.gap <= ENDED_TOGETHER) return trial;
    trials.push(trial);
    const rates = transfers.map(({ repeats = 1 }, index) => repeats / at(times, index));
    transfers = equal.map((transfer, index) => ({
      ...transfer,
      repeats: at(rates, index) / Math.min(...rates),
    }));
  }
  const first = at(trials, 0);
  const best = trials.reduce((closest, trial) => (trial.gap < closest.gap ? trial : closest));
  return best.gap < Math.min(TAKING_TURNS, first.gap / 2) ? best : first;
}

/** Reports each transfer's rate while all run. */
export async function measureWhileAllRun(
  lab: Lab,
  transfers: Transfer[],
  options: TransferOptions,
): Promise<void> {
  const together = transfers.map((transfer) => labelled(transfer, 'together'));
  const balanced = await balance(lab, together);
  await measureTransfers(lab, balanced.transfers, {
    ...options,
    overLongestTime: balanced.gap > ENDED_TOGETHER,
  });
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
