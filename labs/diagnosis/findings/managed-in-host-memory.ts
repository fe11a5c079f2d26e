// These rules read only the GPUs' attributes, so they hold whether or not any managed memory was allocated.
import { allGpus, managedFallback } from '../../machine/abilities';
import type { Machine } from '../../machine/schema';
import type { Severity } from '../../result/result';
import { gpuOf, type FinishedRun } from '../definition/evidence';
import { defineFinding, type FindingOf } from '../definition/finding';

const isLinux = ({ system }: Machine) => (system.os ?? 'linux') === 'linux';

function fallbackToHost(
  machine: Machine,
  gpusInUse: number[],
  severity: Severity,
): FindingOf<'managed-in-host-memory'>[] {
  const pair = managedFallback(machine, allGpus(machine), gpusInUse);
  if (!pair) return [];
  const when = isLinux(machine)
    ? 'once a process has used both'
    : 'while both are visible, even if one is never used';
  const message =
    `GPUs ${pair.join(' and ')} cannot be peers, and do not both have concurrent managed access. So CUDA keeps all ` +
    `managed memory in host memory ${when}. Hide one with CUDA_VISIBLE_DEVICES, or use cudaMalloc.`;
  return [{ code: 'managed-in-host-memory', severity, message }];
}

function usesManagedMemory({ experiment, params }: FinishedRun): boolean {
  if (experiment === 'frame-loop') return params.memory === 'managed';
  return experiment === 'migration' || experiment === 'placement';
}

export default defineFinding({
  advice: {
    'managed-in-host-memory': {
      title: 'Managed memory will live on the host',
      causes: ['GPUs that can neither take page faults nor be peers can share only host memory.'],
      next: 'Run "lanelab run frame-loop", which compares the others visible and hidden.',
      remedy: 'Set CUDA_VISIBLE_DEVICES to the GPU that the program uses, or allocate with cudaMalloc.',
      cost: 'The program cannot use the hidden GPUs.',
      lesson: 'hidden-gpus',
    },
  },

  inFinishedRun(run) {
    if (!usesManagedMemory(run)) return [];
    const { machine } = run.topology;
    const gpusInUse = run.params.wakeOthers ? allGpus(machine) : [gpuOf(run)];
    return fallbackToHost(machine, gpusInUse, 'warning');
  },

  inMachine({ machine }) {
    // On Linux it takes a process that uses both GPUs, so there it is only worth knowing.
    return fallbackToHost(machine, allGpus(machine), isLinux(machine) ? 'info' : 'warning');
  },
});
