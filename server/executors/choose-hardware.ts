import { InputError } from '../../labs/basics/errors';
import type { Cluster, ClusterOptions } from './cluster';
import { LocalHardware, type LocalOptions } from './local-hardware';

export type Hardware = LocalHardware | Cluster;

export interface HardwareOptions extends Omit<ClusterOptions & LocalOptions, 'deadlineMs'> {
  launcher?: 'local' | 'slurm';
  /** Seconds. */
  deadline?: number;
}

/** It loads little, so that a command can start the driver before it loads the rest. */
export async function hardwareFor({ launcher, deadline, ...options }: HardwareOptions): Promise<Hardware> {
  const timed = { ...options, deadlineMs: deadline && deadline * 1000 };
  if (launcher === 'slurm') {
    const { Cluster } = await import('./cluster');
    return new Cluster(timed);
  }
  const { partition, gpus, parallel, srunArg } = options;
  if (partition ?? gpus ?? parallel ?? srunArg)
    throw new InputError(
      'bad-usage',
      '--partition, --gpus, --parallel and --srun-arg need --launcher slurm.',
    );
  return new LocalHardware(timed);
}
