// What the sensors say of a GPU that was working.
import { at, unique } from '../basics/lists';
import { median } from '../basics/statistics';
import type { Machine, Throttle } from '../machine/schema';
import type { Finding, SensorReading } from '../result/result';

export const THROTTLE_TEXT: Record<Throttle, string> = {
  'power-cap': 'its power limit',
  hardware: 'a slowdown forced by its hardware',
  heat: 'heat',
  'power-brake': 'the power brake, a signal from the motherboard or the power supply',
};

/** Each GPU's medians, the slowest first. One reading may catch a GPU that is still waking up. */
function medians(readings: SensorReading[]) {
  const each = unique(readings.map(({ gpu }) => gpu)).map((gpu) => {
    const own = readings.filter((reading) => reading.gpu === gpu);
    const of = (name: 'clock' | 'power') =>
      median(own.flatMap((reading) => reading[name] ?? [])) || undefined;
    return {
      gpu,
      clock: of('clock'),
      power: of('power'),
      throttles: unique(own.flatMap(({ throttles = [] }) => throttles)),
    };
  });
  return each.sort((a, b) => (a.clock ?? Number.MAX_VALUE) - (b.clock ?? Number.MAX_VALUE));
}

export function workingMedian(readings: SensorReading[]): { clock?: number; power?: number } {
  const { clock, power } = medians(readings)[0] ?? {};
  return { clock, power };
}

/** A GPU at its power limit is working as designed. One at half of its clock is not. */
export function clockFindings(readings: SensorReading[], machine: Machine): Finding[] {
  return medians(readings).flatMap(({ gpu, clock, power, throttles }): Finding[] => {
    const rated = at(machine.gpus, gpu).card.clock;
    if (!clock || !rated || clock > rated * (throttles.length > 0 ? 0.85 : 0.5)) return [];
    const cause =
      throttles.length > 0
        ? `The driver blames ${throttles.map((name) => THROTTLE_TEXT[name]).join(' and ')}.`
        : 'The driver gives no reason.';
    const message = `GPU ${gpu} worked at ${Math.round(clock)} MHz${power ? ` and ${Math.round(power)} W` : ''}, where it is rated for ${rated} MHz. ${cause}`;
    const byDesign = throttles.length === 1 && throttles[0] === 'power-cap';
    // With no reason given, a short run may simply have ended before the clock rose.
    const severity = byDesign ? 'info' : clock < rated / 2 && throttles.length > 0 ? 'fault' : 'warning';
    return [{ code: 'clock-throttled', severity, message, parts: [`gpu${gpu}`] }];
  });
}
