import { at } from '../../basics/lists';
import type { Throttle } from '../../machine/schema';
import { gpuId } from '../../machine/topology';
import type { Severity } from '../../result/result';
import { sensorMedians, THROTTLE_TEXT } from '../../result/sensors';
import { defineFinding } from '../definition/finding';

/** A clock at or below this share of its rating is reported. More is asked for where the driver gives no reason. */
const SLOW_SHARE = { withReason: 0.85, withoutReason: 0.5 };

function severityOf(clock: number, ratedClock: number, throttles: Throttle[]): Severity {
  // A short run may simply have ended before the clock rose.
  if (throttles.length === 0) return 'warning';
  // A GPU at its power limit is working as designed.
  if (throttles.length === 1 && throttles[0] === 'power-cap') return 'info';
  return clock < ratedClock / 2 ? 'fault' : 'warning';
}

function describeReasons(throttles: Throttle[]): string {
  if (throttles.length === 0) return 'The driver gives no reason.';
  return `The driver blames ${throttles.map((name) => THROTTLE_TEXT[name]).join(' and ')}.`;
}

export default defineFinding({
  advice: {
    'clock-throttled': {
      title: 'A GPU works far below its rated clock',
      causes: [
        'The power supply, a cable or the motherboard is holding it back.',
        'It is too hot.',
        'A power limit or a clock has been set low.',
      ],
      next: 'Run "nvidia-smi -q -d PERFORMANCE,POWER,TEMPERATURE" during a long job.',
      remedy: 'Check the power cables and the cooling, and try the card in another machine.',
      cost: 'Downtime, and perhaps a new board or power supply.',
      lesson: 'real-workloads',
    },
  },

  inFinishedRun({ readings, topology }) {
    return sensorMedians(readings.notebook.sensors ?? []).flatMap(({ gpu, clock, power, throttles }) => {
      const ratedClock = at(topology.machine.gpus, gpu).card.clock;
      const slowShare = throttles.length > 0 ? SLOW_SHARE.withReason : SLOW_SHARE.withoutReason;
      if (!clock || !ratedClock || clock > ratedClock * slowShare) return [];

      const watts = power ? ` and ${Math.round(power)} W` : '';
      const message = `GPU ${gpu} worked at ${Math.round(clock)} MHz${watts}, where it is rated for ${ratedClock} MHz. ${describeReasons(throttles)}`;
      const severity = severityOf(clock, ratedClock, throttles);
      return [{ code: 'clock-throttled', severity, message, parts: [gpuId(gpu)] }];
    });
  },
});
