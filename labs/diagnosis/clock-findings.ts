// What the sensors say of a GPU that was working.
import { at } from '../basics/lists';
import type { Machine } from '../machine/schema';
import type { Finding, SensorReading } from '../result/result';
import { sensorMedians, THROTTLE_TEXT } from '../result/sensors';

/** A GPU at its power limit is working as designed. One at half of its clock is not. */
export function clockFindings(readings: SensorReading[], machine: Machine): Finding[] {
  return sensorMedians(readings).flatMap(({ gpu, clock, power, throttles }): Finding[] => {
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
