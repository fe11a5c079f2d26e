// Findings that any experiment can raise.
import { formatRate } from '../basics/units';
import { allGpus, managedFallback } from '../machine/abilities';
import type { Machine } from '../machine/schema';
import type { Ending } from '../result/events';
import type { Finding, Measurement } from '../result/result';
import { describeWrongData } from '../result/wrong-data';

function corruption(measurements: Measurement[]): Finding[] {
  const wrong = measurements.filter(({ mismatch }) => mismatch);
  const [first] = wrong;
  if (!first?.mismatch) return [];

  const others = wrong.length > 1 ? ` ${wrong.length - 1} more of this run's measurements also failed.` : '';
  const message = `${first.title}: ${describeWrongData(first.mismatch)}${others}`;
  return [{ code: 'corrupt-transfer', severity: 'fault', message }];
}

function aboveCeiling(measurements: Measurement[]): Finding[] {
  return measurements.flatMap(({ title, value, ceiling }): Finding[] => {
    if (value === null || ceiling === undefined || value <= ceiling) return [];
    const message =
      `${title} read ${formatRate(value)}, above the route's ceiling of ${formatRate(ceiling)}. ` +
      'Either the bytes took another way, or the link is not what the system reports.';
    return [{ code: 'above-ceiling', severity: 'warning', message }];
  });
}

/** Corruption comes first. */
export function commonFindings({ status, reason = '' }: Ending, measurements: Measurement[]): Finding[] {
  const hang: Finding[] = status === 'hung' ? [{ code: 'hang', severity: 'fault', message: reason }] : [];
  return [...corruption(measurements), ...hang, ...aboveCeiling(measurements)];
}

/** From the GPUs' attributes alone, so it holds whether or not any managed memory was allocated. */
export function managedFindings(machine: Machine, inUse: number[]): Finding[] {
  const pair = managedFallback(machine, allGpus(machine), inUse);
  if (!pair) return [];
  const when =
    (machine.system.os ?? 'linux') === 'linux'
      ? 'once a process has used both'
      : 'while both are visible, even if one is never used';
  const message =
    `GPUs ${pair.join(' and ')} cannot be peers, and do not both have concurrent managed access. So CUDA keeps all ` +
    `managed memory in host memory ${when}. Hide one with CUDA_VISIBLE_DEVICES, or use cudaMalloc.`;
  return [{ code: 'managed-in-host-memory', severity: 'warning', message }];
}
