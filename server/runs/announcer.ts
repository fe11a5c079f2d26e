// Tells a run's holders how it is getting on.
import type { RunEvent, RunStatus } from '../../labs/api';
import type { Progress } from '../../labs/result/events';
import { INSTRUCTOR } from '../basics/learners';
import type { QueuedRun } from './queue';

/** Each job that ends moves everyone up. With hundreds waiting, telling them all each time would fill the event loop. */
const POSITIONS_EVERY_MS = 500;

/** The instructor holds a ticket for a class's run too, and is no learner of the class. */
export const studentsServedBy = ({ tickets }: QueuedRun) =>
  [...tickets].filter(({ learner }) => learner !== INSTRUCTOR).length;

export function statusOf(queued: QueuedRun): RunStatus & { state: QueuedRun['state'] } {
  const standing = queued.standing?.();
  if (!standing) return { state: queued.state };
  return { state: 'queued', ...standing, sharedBy: Math.max(1, studentsServedBy(queued)) };
}

function tellHolders({ tickets }: QueuedRun, event: RunEvent): void {
  for (const { listeners } of tickets) {
    for (const listener of listeners) listener(event);
  }
}

export function announceProgress(queued: QueuedRun, event: Progress): void {
  queued.events.push(event);
  tellHolders(queued, event);
}

/** Says nothing if nothing has changed. */
export function announceState(queued: QueuedRun): void {
  const status = statusOf(queued);
  const told = JSON.stringify(status);
  if (told === queued.told) return;
  queued.told = told;
  tellHolders(queued, { type: 'state', ...status });
  // A run that has had to wait midway takes up the step that it was at.
  const step = queued.events.findLast(({ type }) => type === 'step');
  if (step && status.state === 'running') tellHolders(queued, step);
}

/** What a page that starts to follow the run has missed. */
export function eventsSoFar(queued: QueuedRun): RunEvent[] {
  const now: RunEvent = { type: 'state', ...statusOf(queued) };
  if (now.state === 'running') return [{ type: 'state', state: 'queued' }, now, ...queued.events];
  return queued.events.length > 0 ? [now, ...queued.events, now] : [now];
}

/** Gives a function to call whenever a queue has changed. */
export function positionAnnouncer(runs: ReadonlySet<QueuedRun>): () => void {
  let timer: NodeJS.Timeout | undefined;
  function announce(): void {
    timer = undefined;
    for (const queued of runs) {
      if (queued.standing) announceState(queued);
    }
  }
  return () => {
    timer ??= setTimeout(announce, POSITIONS_EVERY_MS).unref();
  };
}
