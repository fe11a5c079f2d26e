// What the builder predicts of a machine. Each figure is a fact of an ordinary experiment.
import { MiB } from '../basics/units';
import type { Machine } from '../machine/schema';

export const trainingParams = ({ gpus }: Machine, job: object) => ({
  ...job,
  devices: [gpus.length],
  split: 'gpus',
  scaling: 'strong',
});

export interface Forecast {
  experiment: string;
  params: Record<string, unknown>;
  /** What to call each fact that is shown. */
  facts: Record<string, string>;
}

export function forecastsFor(machine: Machine, job: object): Forecast[] {
  const several = machine.gpus.length > 1;
  const size = 32 * MiB;
  const training = {
    experiment: 'training',
    params: trainingParams(machine, job),
    facts: {
      throughput: 'Examples trained on',
      ...(several && { computeShare: 'Share of training spent computing' }),
    },
  };
  if (!several)
    return [
      training,
      { experiment: 'host-copy', params: { size, methods: 'pinned' }, facts: { pinnedUpload: 'Upload' } },
    ];
  return [
    training,
    {
      experiment: 'all-reduce',
      params: { size, algorithms: 'ring' },
      facts: { busRate: 'All-reduce, bus bandwidth' },
    },
    {
      experiment: 'shared-uplink',
      params: { size, gpus: 'all' },
      facts: { total: 'Uploads to all at once, in sum' },
    },
  ];
}
