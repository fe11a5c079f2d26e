import { formatNumber, type Quantity } from '../../../labs/basics/units';
import type { Curve } from '../../../labs/result/result';

export interface Guess extends Quantity {
  fact: string;
  /** The index of the measurement that it is about, once that is known. */
  row?: number;
  curve?: Curve['points'];
}

export function verdictOn(guess: number, actual: number): string {
  const factor = Math.max(guess / actual, actual / guess);
  if (factor < 1.25) return 'That is very close.';
  if (!Number.isFinite(factor)) return '';
  return `Your guess was ${formatNumber(Number(factor.toPrecision(2)))} times too ${guess > actual ? 'high' : 'low'}.`;
}

/** Where a drawn curve passes a number of devices that lies between its points. */
export function drawnAt(curve: NonNullable<Guess['curve']>, devices: number): number | undefined {
  const next = curve.findIndex((point) => point.devices >= devices);
  const from = curve[next - 1];
  const to = curve[next];
  if (!from || !to) return undefined;
  return (
    from.speedup + ((to.speedup - from.speedup) * (devices - from.devices)) / (to.devices - from.devices)
  );
}
