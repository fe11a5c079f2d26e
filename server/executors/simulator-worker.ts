// A worker thread that simulates phases of runs, one after another.
import { parentPort } from 'node:worker_threads';
import type { Progress } from '../../labs/result/events';
import type { PhaseRequest } from '../../labs/run/executor';
import { simulatorExecutor } from '../../labs/run/simulate';
import { giveWayIfAsked } from '../basics/thread-priority';
import type { Reply } from './messages';

/** Samples only animate a chart, and a simulated run is over before more than this could be seen. */
const MAX_SAMPLES = 300;

const send = (reply: Reply) => parentPort?.postMessage(reply);

async function simulatePhase(request: PhaseRequest): Promise<void> {
  let samples = 0;
  function emit(event: Progress): void {
    if (event.type === 'sample') samples++;
    if (event.type !== 'sample' || samples <= MAX_SAMPLES) send(event);
  }
  send({ type: 'end', ending: await simulatorExecutor().execute(request, { emit }) });
}

giveWayIfAsked();
parentPort?.on('message', (request: PhaseRequest) => void simulatePhase(request));
