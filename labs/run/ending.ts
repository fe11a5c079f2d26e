// How trouble becomes the ending of a run.
import { Hung, messageOf, Unsupported } from '../basics/errors';
import type { Ending } from '../result/events';
import { CUDA_ERRORS, CudaError } from '../runtime/cuda-error';

export const NEEDS_CONSENT =
  "It runs only if the computer's owner agrees: in the page when asked, or with --allow-iommu-p2p.";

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
