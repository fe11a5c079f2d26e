// In a class, worker threads give way to the event loop, and to the process that is measuring.
import { getPriority, setPriority } from 'node:os';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const KEY = 'lanelab-workers-give-way';
/** A third of a usual thread's share. With less, other programs could run a simulation into its limit of time. */
const NICER_BY = 5;
const NICEST = 19;

/** It holds for the threads that start from now on. */
export function askWorkersToGiveWay(): void {
  // Elsewhere a priority is the whole process's.
  setEnvironmentData(KEY, process.platform === 'linux');
}

/** A worker thread calls this as it starts. */
export function giveWayIfAsked(): void {
  if (getEnvironmentData(KEY)) setPriority(Math.min(NICEST, getPriority() + NICER_BY));
}
