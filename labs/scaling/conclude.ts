// What a scaling run's measurements mean: speed-up, efficiency, the serial share, and where the time went.
import { at, range } from '../basics/lists';
import { formatQuantity } from '../basics/units';
import { fact, type Conclusion } from '../definition/experiment';
import { MAX_GPUS } from '../machine/schema';
import type { Topology } from '../machine/topology';
import type { Readings } from '../result/readings';
import type { Curve, Table } from '../result/result';
import { fitSerialShare } from '../result/scaling-laws';
import { slowestGpuSensors } from '../result/sensors';
import { figureCell } from '../result/tables';
import { gpusUsed, onSlices, type ScalingParams } from './measure';

export const SCALING_FACTS = {
  devices: fact('', 'The largest number of GPUs or slices that ran'),
  oneTime: fact('us', 'The time on one device'),
  lastTime: fact('us', 'The time on the most devices'),
  speedup: fact('x', 'Work done in a given time by the most devices, over that by one'),
  efficiency: fact('%', 'That speed-up over the number of devices'),
  serialShare: fact(
    '%',
    'The share of the work that behaves as if it could not be split, fitted to all points',
  ),
  computeShare: fact('%', 'On the most devices: their time in kernels'),
  transferShare: fact('%', 'On the most devices: their time in copies, queueing for the link included'),
  waitingShare: fact('%', 'On the most devices: their time waiting for each other or for the CPU'),
  clock: fact('MHz', 'The clock of the slowest GPU while it worked'),
  power: fact('W', 'What that GPU drew'),
  ...(Object.fromEntries(
    range(MAX_GPUS - 1).map((index) => [
      `speedup${index + 2}`,
      fact('x', `The speed-up on ${index + 2} devices`),
    ]),
  ) as object),
};

export const SCALING_OUTCOMES = {
  scales: 'The speed-up kept close to the number of devices.',
  bends: 'More devices helped, but each by less than the last.',
  'no-gain': 'The most devices were hardly faster than one, or slower.',
  'one-device': 'Only one device ran, so there is no curve.',
};
type Outcome = keyof typeof SCALING_OUTCOMES;

export const scalingOutcomes = ({ devices, split }: ScalingParams): Outcome[] =>
  devices.length < 2
    ? ['one-device']
    : ['scales', 'bends', 'no-gain', ...(split === 'gpus' ? (['one-device'] as const) : [])];

function tableOf(readings: Readings, { points }: Curve): Table {
  const rows = readings.tried('time').map((row) => {
    const devices = Number(row.labels.devices);
    const speedup = points.find((point) => point.devices === devices)?.speedup;
    const percent = (value?: number) => (value === undefined ? '' : `${Math.round(value)}%`);
    const shares = ['compute', 'transfer', 'waiting'].map((name) => readings.find(name, { devices })?.value);
    return [
      { text: row.title },
      figureCell(row),
      { text: speedup ? formatQuantity({ value: speedup, unit: 'x' }) : '' },
      { text: percent(speedup && (100 * speedup) / devices) },
      ...shares.map((share) => ({ text: percent(share), heat: (share ?? 0) / 100 })),
    ];
  });
  return {
    title: 'Where the time went',
    head: ['On', 'Time', 'Speed-up', 'Efficiency', 'Compute', 'Transfer', 'Waiting'],
    rows,
  };
}

/** `own` gives an experiment's own facts, from the time that the most devices took for each unit of the usual work. */
export function concludeScaling<Own extends string = never>(
  readings: Readings,
  params: ScalingParams,
  topology: Topology,
  own?: (microseconds: number) => Record<Own, number>,
): Conclusion<Own | keyof typeof SCALING_FACTS, Outcome> {
  const { machine } = topology;
  const times = readings.all('time');
  const weak = params.scaling === 'weak';
  const points = times.map(({ labels, value }) => {
    const devices = Number(labels.devices);
    return { devices, speedup: ((weak ? devices : 1) * at(times, 0).value) / value };
  });
  const curve = {
    noun: onSlices(params, machine) ? 'slices' : 'GPUs',
    weak,
    points,
    serialShare: fitSerialShare(points, weak),
  };
  // Figures for "the most devices" would mislead if a larger team than that went wrong.
  const { devices = 0, speedup = NaN } =
    (times.length === readings.tried('time').length && points.at(-1)) || {};
  const lastTime = readings.find('time', { devices });
  const efficiency = (100 * speedup) / devices;
  const [computeShare, transferShare, waitingShare] = ['compute', 'transfer', 'waiting'].map(
    (name) => readings.find(name, { devices })?.value,
  );

  const facts = {
    devices: devices || undefined,
    lastTime,
    speedup,
    efficiency,
    computeShare,
    transferShare,
    waitingShare,
    ...slowestGpuSensors(readings.notebook.sensors ?? []),
    ...Object.fromEntries(points.map((point) => [`speedup${point.devices}`, point.speedup])),
    ...(lastTime && own?.(lastTime.value / (weak ? devices : 1))),
    oneTime: times[0],
    serialShare: curve.serialShare === undefined ? undefined : 100 * curve.serialShare,
  };
  return {
    facts: facts as Conclusion<Own | keyof typeof SCALING_FACTS, Outcome>['facts'],
    outcome: devices < 2 ? 'one-device' : efficiency >= 85 ? 'scales' : speedup > 1.15 ? 'bends' : 'no-gain',
    curve: points.length > 1 ? curve : undefined,
    tables: [tableOf(readings, curve)],
    charted: [],
    routes: gpusUsed(params, machine).map((gpu) => ({ from: `gpu${gpu}`, to: topology.hostOf(gpu) })),
  };
}
