// The only process that loads the driver. It reads lines of JSON on stdin, and answers in lines on stdout.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Worker } from 'node:worker_threads';
import { headStartWorker } from '../basics/paths';
import { replyLine, type ToChild } from '../executors/messages';
import type { HeadStart } from './head-start';

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function nextMessage(): Promise<ToChild | undefined> {
  const next = await lines.next();
  return next.done ? undefined : (JSON.parse(next.value) as ToChild);
}

/** A task that fails gives nothing. The main thread then meets the same trouble, and reports it. */
const inThread = (workerData: HeadStart) =>
  once(new Worker(headStartWorker, { workerData }), 'message').then(
    ([answer]: unknown[]) => answer,
    () => undefined,
  );

const first = await nextMessage();
const survey = first?.type === 'survey' ? first : undefined;
const libraryStarts = survey ? [inThread('cuda'), inThread('nvml')] : [];
// Beside the driver's start a core reads up to a third slow, which is accepted only when a run is waiting.
const earlyCoreRates = survey?.runFollows ? inThread('coreRates') : undefined;
const [{ serve }] = await Promise.all([import('./serve'), ...libraryStarts]);
const coreRates = survey && (await (earlyCoreRates ?? inThread('coreRates')));
const ending = await serve(first, nextMessage, coreRates ?? {});
// Exiting frees all that the run held. Freeing it piece by piece is slower, and could wait on a hung GPU.
process.stdout.write(replyLine({ type: 'end', ending }), () => process.exit(0));
