// What the planner and the conductor are given to work with. An executor is whatever can measure one phase of a
// run: the simulator in this thread, a worker thread, or a child process with the driver.
import type { Machine } from '../machine/schema';
import type { Emit, Ending } from '../result/events';
import type { Result } from '../result/result';
import type { Phase } from '../runtime/phase';
import type { ExperimentRequest } from './request';
import type { Survey } from './target';

/** One phase of a run, as plain data that can be sent to another thread or process. */
export interface PhaseRequest {
  experiment: string;
  params: Record<string, unknown>;
  machine: Machine;
  phase?: Phase;
}

declare global {
  /** Node and browsers both have it. `labs/` knows neither's API, and only passes it on to the executors. */
  interface AbortSignal {
    readonly aborted: boolean;
  }
}

export interface RunHooks {
  emit?: Emit;
  /** Cancels the run. */
  signal?: AbortSignal;
  onStart?(): void;
  /** Carries out the part of the run that needs real GPUs, once it is the run's turn to have them. */
  withGpus?<Value>(use: () => Promise<Value>): Promise<Value>;
}

export function withGpus<Value>(hooks: RunHooks, use: () => Promise<Value>): Promise<Value> {
  return hooks.withGpus ? hooks.withGpus(use) : use();
}

export const CANCELLED: Ending = { status: 'cancelled', reason: 'The run was cancelled.' };

export interface Executor {
  execute(request: PhaseRequest, hooks: RunHooks): Promise<Ending>;
}

/** The GPUs of this computer. */
export interface LocalGpus extends Executor {
  survey(): Promise<Survey>;
}

/** GPUs that differ from run to run, as a cluster's do. The node that gets a request plans and conducts it. */
export interface RemoteGpus {
  survey(): Promise<Survey>;
  /** Gives an ending if the node never sent a result. */
  delegate(request: ExperimentRequest, hooks: RunHooks): Promise<Result | Ending>;
}

export interface Executors {
  simulator: Executor;
  /** Absent where only described machines are run, as in a page. */
  hardware?: LocalGpus | RemoteGpus;
}

export function hardwareOf({ hardware }: Executors): LocalGpus | RemoteGpus {
  if (!hardware) throw new Error('A run on real GPUs needs a hardware executor.');
  return hardware;
}
