// What a run's sensor readings say of each GPU while it was working.
import { unique } from '../basics/lists';
import { median } from '../basics/statistics';
import type { Throttle } from '../machine/schema';
import type { SensorReading } from './result';

export const THROTTLE_TEXT: Record<Throttle, string> = {
  'power-cap': 'its power limit',
  hardware: 'a slowdown forced by its hardware',
  heat: 'heat',
  'power-brake': 'the power brake, a signal from the motherboard or the power supply',
};

export interface SensorMedians {
  gpu: number;
  clock?: number;
  power?: number;
  /** Every reason for a lower clock that the driver gave in any reading. */
  throttles: Throttle[];
}

function mediansOf(gpu: number, allReadings: SensorReading[]): SensorMedians {
  const readings = allReadings.filter((reading) => reading.gpu === gpu);
  const medianOf = (sensor: 'clock' | 'power') =>
    median(readings.flatMap((reading) => reading[sensor] ?? [])) || undefined;
  return {
    gpu,
    clock: medianOf('clock'),
    power: medianOf('power'),
    throttles: unique(readings.flatMap(({ throttles = [] }) => throttles)),
  };
}

/** The slowest GPU comes first. Medians are used because one reading may catch a GPU that is still waking up. */
export function sensorMedians(readings: SensorReading[]): SensorMedians[] {
  return unique(readings.map(({ gpu }) => gpu))
    .map((gpu) => mediansOf(gpu, readings))
    .sort((a, b) => (a.clock ?? Number.MAX_VALUE) - (b.clock ?? Number.MAX_VALUE));
}

export function slowestGpuSensors(readings: SensorReading[]): { clock?: number; power?: number } {
  const [slowest] = sensorMedians(readings);
  return { clock: slowest?.clock, power: slowest?.power };
}
