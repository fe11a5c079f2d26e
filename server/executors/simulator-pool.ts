import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import { clamp } from '../../labs/basics/lists';
import type { Ending } from '../../labs/result/events';
import type { PhaseRequest, RunHooks } from '../../labs/run/executor';
import { simulatorWorker } from '../basics/paths';
import { CANCELLED } from './child-process';
import { isProgress, type Reply } from './messages';

export const SIMULATORS = clamp(availableParallelism() - 1, 2, 3);
const DEADLINE_MS = 30_000;
/** A run makes many short-lived objects, and with the usual room spends a third of its time collecting them. */
const LIMITS = { maxYoungGenerationSizeMb: 192 };

/** Simulated runs, on worker threads that are kept warm. They never wait for the hardware. */
export class SimulatorPool {
  private readonly queue = new PQueue({ concurrency: SIMULATORS });
  private readonly idle: Worker[] = [];

  execute(request: PhaseRequest, hooks: RunHooks): Promise<Ending> {
    return this.queue.add(() =>
      hooks.signal?.aborted ? Promise.resolve(CANCELLED) : this.runOnWorker(request, hooks),
    );
  }

  async close(): Promise<void> {
    await this.queue.onIdle();
    await Promise.all(this.idle.splice(0).map((worker) => worker.terminate()));
  }

  private runOnWorker(request: PhaseRequest, hooks: RunHooks): Promise<Ending> {
    const worker = this.idle.pop() ?? new Worker(simulatorWorker, { resourceLimits: LIMITS });
    hooks.onStart?.();
    return new Promise((resolve) => {
      const end = (ending: Ending, reusable = false) => {
        clearTimeout(deadline);
        hooks.signal?.removeEventListener('abort', cancel);
        worker.off('message', onReply).off('error', onError);
        if (reusable) this.idle.push(worker);
        else void worker.terminate();
        resolve(ending);
      };
      const cancel = () => end(CANCELLED);
      const onError = ({ message }: Error) =>
        end({ status: 'failed', reason: `The simulator failed: ${message}` });
      const onReply = (reply: Reply) => {
        if (reply.type === 'end') end(reply.ending, true);
        else if (isProgress(reply)) hooks.emit?.(reply);
      };
      const deadline = setTimeout(
        () => onError(new Error(`it took over ${DEADLINE_MS / 1000} s.`)),
        DEADLINE_MS,
      );
      hooks.signal?.addEventListener('abort', cancel);
      worker.on('message', onReply).on('error', onError).postMessage(request);
    });
  }
}
