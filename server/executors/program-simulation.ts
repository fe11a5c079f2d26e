import { Worker } from 'node:worker_threads';
import { LIMITS } from '../../labs/programs/definition/limits';
import { TOO_LONG_TO_SIMULATE } from '../../labs/programs/sandbox/work-limits';
import { CANCELLED } from '../../labs/run/executor';
import { stoppedFor, type ProgramEnding, type ProgramJob } from '../../labs/run/program-executors';
import { programWorker } from '../basics/paths';

/** A program keeps its own time, and so keeps its output. This is for one that is stuck inside the C library. */
const DEADLINE_MS = (LIMITS.simulationSeconds + 5) * 1000;
const LIMITS_OF_THREAD = { stackSizeMb: 8, maxYoungGenerationSizeMb: 64, maxOldGenerationSizeMb: 1024 };
const TOO_MUCH_TO_REMEMBER =
  'The simulator has run out of room for what the program has queued. Use fewer iterations, or wait for the GPU now and then.';

/** Simulates a program in a thread of its own. */
export function simulateInThread(job: ProgramJob, signal?: AbortSignal): Promise<ProgramEnding> {
  if (signal?.aborted) return Promise.resolve(CANCELLED);
  return new Promise((resolve) => {
    const worker = new Worker(programWorker, { workerData: job, resourceLimits: LIMITS_OF_THREAD });
    function end(ending: ProgramEnding): void {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', cancel);
      void worker.terminate();
      resolve(ending);
    }
    const cancel = () => end(CANCELLED);
    const onError = ({ code, message }: NodeJS.ErrnoException) =>
      end(
        code === 'ERR_WORKER_OUT_OF_MEMORY'
          ? stoppedFor(TOO_MUCH_TO_REMEMBER)
          : { status: 'failed', reason: `The simulator failed: ${message}` },
      );

    const deadline = setTimeout(() => end(stoppedFor(TOO_LONG_TO_SIMULATE)), DEADLINE_MS);
    signal?.addEventListener('abort', cancel);
    worker.once('message', end).on('error', onError);
  });
}
