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

function endingOf({ code, message }: NodeJS.ErrnoException): ProgramEnding {
  if (code === 'ERR_WORKER_OUT_OF_MEMORY') return stoppedFor(TOO_MUCH_TO_REMEMBER);
  return { status: 'failed', reason: `The simulator failed: ${message}` };
}

/** A sandbox's memory may stay until its thread ends, so only a thread whose program was brief is kept, and not for long. */
const BRIEF_MS = 2000;
const IDLE_MS = 10_000;

/** Simulates programs on worker threads. Starting one costs more than most of marking's runs, so it is used again. */
export class ProgramPool {
  /** Each with the timer that will end it. */
  private readonly idle = new Map<Worker, NodeJS.Timeout>();

  simulate(job: ProgramJob, signal?: AbortSignal): Promise<ProgramEnding> {
    if (signal?.aborted) return Promise.resolve(CANCELLED);
    const worker = this.take();
    const startedAt = performance.now();
    return new Promise((resolve) => {
      const end = (ending: ProgramEnding, workerIs: 'idle' | 'spent') => {
        clearTimeout(deadline);
        signal?.removeEventListener('abort', cancel);
        worker.off('message', onEnding).off('error', onError);
        if (workerIs === 'idle') this.keep(worker);
        else void worker.terminate();
        resolve(ending);
      };
      const cancel = () => end(CANCELLED, 'spent');
      const onError = (error: Error) => end(endingOf(error), 'spent');
      const onEnding = (ending: ProgramEnding) => {
        const endedByItself = typeof ending.outcome?.exitCode === 'number';
        end(ending, endedByItself && performance.now() - startedAt < BRIEF_MS ? 'idle' : 'spent');
      };

      const deadline = setTimeout(() => end(stoppedFor(TOO_LONG_TO_SIMULATE), 'spent'), DEADLINE_MS);
      signal?.addEventListener('abort', cancel);
      worker.on('message', onEnding).on('error', onError).postMessage(job);
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((worker) => this.withdraw(worker).terminate()));
  }

  private take(): Worker {
    const latest = [...this.idle.keys()].at(-1);
    if (latest) return this.withdraw(latest);
    // A thread that is being ended may still raise an error, when no job listens for it.
    return new Worker(programWorker, { resourceLimits: LIMITS_OF_THREAD }).on('error', () => undefined);
  }

  private keep(worker: Worker): void {
    const timer = setTimeout(() => void this.withdraw(worker).terminate(), IDLE_MS);
    this.idle.set(worker, timer);
  }

  private withdraw(worker: Worker): Worker {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
    return worker;
  }
}
