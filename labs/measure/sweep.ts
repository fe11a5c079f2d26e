import { KiB } from '../basics/units';
import type { Reading } from '../result/readings';

/** From 1 KiB in steps of four, ending at `largest`. */
export function sweepSizes(largest: number): number[] {
  const sizes = [];
  for (let size = KiB; size < largest; size *= 4) sizes.push(size);
  return [...sizes, largest];
}

/** Where a rising curve of rate against `labels.size` crosses half of its best, on a logarithmic axis. */
export function halfRateSize(curve: Reading[]): number | undefined {
  const half = Math.max(...curve.map(({ value }) => value)) / 2;
  const crossing = curve.findIndex(({ value }) => value >= half);
  const below = curve[crossing - 1];
  const above = curve[crossing];
  if (!below || !above) return undefined;
  const small = Number(below.labels.size);
  const large = Number(above.labels.size);
  return Math.round(small * (large / small) ** ((half - below.value) / (above.value - below.value)));
}
