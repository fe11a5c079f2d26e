import { clamp } from '../basics/lists';
import { sum } from '../basics/statistics';
import type { Curve } from './result';

/** Amdahl's law for a fixed problem, and Gustafson's for one that grows with the devices. */
export const lawOf = (weak: boolean, serial: number, devices: number) =>
  weak ? devices - serial * (devices - 1) : 1 / (serial + (1 - serial) / devices);

/** Least squares. Each law is a straight line in the serial share: one for the speed-up, the other for its inverse. */
export function fitSerialShare(points: Curve['points'], weak: boolean): number | undefined {
  const pairs = points.map(({ devices, speedup }): [number, number] =>
    weak ? [devices - 1, devices - speedup] : [1 - 1 / devices, 1 / speedup - 1 / devices],
  );
  return points.length < 2
    ? undefined
    : clamp(sum(pairs.map(([x, y]) => x * y)) / sum(pairs.map(([x]) => x * x)), 0, 1);
}
