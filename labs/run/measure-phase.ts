// What every executor does once it has a runtime.
import { Hung, messageOf, TooMuchWork, Unsupported } from '../basics/errors';
import type { Experiment } from '../definition/experiment';
import { whatToLower } from '../definition/workload';
import { Lab } from '../measure/lab';
import type { Emit, Ending } from '../result/events';
import { CUDA_ERRORS, CudaError } from '../runtime/cuda-error';
import type { Runtime } from '../runtime/runtime';
import type { PhaseRequest } from './executor';

const OUT_OF_MEMORY =
  'The GPU is out of memory. Close the other programs that "nvidia-smi" lists, or choose a smaller size.';

export function endingOf(error: unknown): Ending {
  const reason = messageOf(error);
  if (error instanceof Hung) return { status: 'hung', reason };
  if (error instanceof Unsupported) return { status: 'unsupported', reason };
  if (error instanceof CudaError && error.code === CUDA_ERRORS.OUT_OF_MEMORY)
    return { status: 'failed', reason: `${OUT_OF_MEMORY} ${reason}` };
  return { status: 'failed', reason };
}

/** Calls an experiment's `measure` on a runtime. It never throws: trouble is a kind of ending. */
export async function measurePhase(
  experiment: Experiment,
  { params, machine, phase }: Omit<PhaseRequest, 'experiment'>,
  runtime: Runtime,
  emit: Emit,
): Promise<Ending> {
  const lab = new Lab(runtime, machine, emit, phase);
  try {
    await experiment.measure(lab, params);
    return { status: 'ok', notebook: lab.notebook };
  } catch (error) {
    if (error instanceof TooMuchWork) {
      const reason = `${error.message} ${whatToLower(experiment)}`;
      return { status: 'unsupported', reason, notebook: lab.notebook };
    }
    return { ...endingOf(error), notebook: lab.notebook };
  }
}
