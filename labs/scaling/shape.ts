// The shape of a scaling curve. An outcome goes by the last point alone, and a curve can do much on its way there.
import { at } from '../basics/lists';
import { formatTimes } from '../basics/units';
import type { Curve } from '../result/result';

/** A curve scales if its efficiency is at least this percentage. */
export const SCALES_FROM_PERCENT = 85;
/** A speed-up must be above this to count as a gain. */
export const LEAST_GAIN = 1.15;
/** Above this percentage, an efficiency is more than noise above the ideal. */
const SUPERLINEAR_ABOVE_PERCENT = 110;
/** A speed-up has fallen if it is below this share of an earlier one. */
const FALLEN_BELOW = 0.95;

type Point = Curve['points'][number];

const efficiencyOf = ({ speedup, devices }: Point) => (100 * speedup) / devices;

const highest = (points: Point[], figure: (point: Point) => number) =>
  points.reduce((best, point) => (figure(point) > figure(best) ? point : best));

const peakOf = (points: Point[]) => highest(points, ({ speedup }) => speedup);

/** Each point after the first, with the one before it. */
const stepsOf = (points: Point[]) => points.slice(1).map((to, index) => ({ from: at(points, index), to }));

export function shapeOf({ points }: Curve) {
  const peak = peakOf(points);
  const ratios = stepsOf(points).map(({ from, to }) => to.speedup / from.speedup);
  return {
    bestSpeedup: peak.speedup,
    bestDevices: peak.devices,
    lastShareOfBest: (100 * at(points, -1).speedup) / peak.speedup,
    bestEfficiency: points.length > 1 ? Math.max(...points.slice(1).map(efficiencyOf)) : undefined,
    worstStep: points.length > 1 ? Math.min(...ratios) : undefined,
  };
}

/** Whether every added device brought something, and less than the devices before it did. The first brought 1. */
function eachHelpedLess(points: Point[]): boolean {
  const gains = stepsOf(points).map(
    ({ from, to }) => (to.speedup - from.speedup) / (to.devices - from.devices),
  );
  return gains.every((gain, index) => gain > 0 && gain < (gains[index - 1] ?? 1));
}

/** A sentence that is true of the whole of a curve of two or more points. */
export function describeCurve({ points, noun }: Curve, outcome: 'scales' | 'bends' | 'no-gain'): string {
  const last = at(points, -1);
  const peak = peakOf(points);
  const mostEfficient = highest(points, efficiencyOf);
  const on = ({ speedup, devices }: Point) => `${formatTimes(speedup)} on ${devices} ${noun}`;

  if (peak.speedup > LEAST_GAIN && last.speedup < FALLEN_BELOW * peak.speedup) {
    return `The speed-up peaked at ${on(peak)}, and fell to ${on(last)}.`;
  }
  if (outcome === 'no-gain') {
    if (last.speedup < FALLEN_BELOW)
      return `The most devices were slower than one: the speed-up was ${on(last)}.`;
    return 'The most devices were hardly faster than one, or slower.';
  }
  const dip = stepsOf(points).find(({ from, to }) => to.speedup < FALLEN_BELOW * from.speedup);
  if (dip) return `The speed-up dipped to ${on(dip.to)}, and ended at ${on(last)}.`;
  if (efficiencyOf(mostEfficient) > SUPERLINEAR_ABOVE_PERCENT) {
    const ending = mostEfficient === last ? '' : ` It ended at ${on(last)}.`;
    return `The speed-up rose above the number of devices, to ${on(mostEfficient)}.${ending}`;
  }
  if (outcome === 'scales') {
    const lagging = points.find((point) => efficiencyOf(point) < SCALES_FROM_PERCENT);
    if (lagging) return `The speed-up was only ${on(lagging)}, but reached ${on(last)}.`;
    return 'The speed-up kept close to the number of devices.';
  }
  if (eachHelpedLess(points)) return 'More devices helped, but each by less than the last.';
  return `The speed-up ended at ${on(last)}, clearly less than their number.`;
}
