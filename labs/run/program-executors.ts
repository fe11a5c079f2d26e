// What a learner's program is conducted with.
import type { Machine } from '../machine/schema';
import type {
  Compilation,
  CompiledProgram,
  DeviceSource,
  Invocation,
  ProgramSource,
} from '../programs/definition/program';
import type { ProgramOutcome } from '../programs/run-program';
import type { Ending } from '../result/events';
import type { Result } from '../result/result';
import type { RunHooks } from './executor';
import type { ProgramRequest } from './program-request';
import type { Survey } from './target';

/** Plain data, so that it can be sent to another thread or process. */
export interface ProgramJob extends Invocation {
  machine: Machine;
}

/** It has no outcome if the lab, and not the program, ended it. */
export interface ProgramEnding extends Ending {
  outcome?: ProgramOutcome;
  stdout?: string;
  stderr?: string;
}

/** For a program that the lab had to end from outside, because it passed a limit. */
export function stoppedFor(message: string): ProgramEnding {
  const diagnostic = { code: 'too-much-work', severity: 'error', message } as const;
  return {
    status: 'ok',
    outcome: { exitCode: null, diagnostics: [diagnostic], spans: [], traffic: [], notes: [] },
  };
}

export interface ProgramCompiler {
  /** Each gives nothing if it is cancelled. */
  compile(source: ProgramSource, signal?: AbortSignal): Promise<Compilation | undefined>;
  deviceSource(
    source: ProgramSource,
    program: CompiledProgram,
    signal?: AbortSignal,
  ): Promise<DeviceSource | undefined>;
}

interface GpusForPrograms {
  survey(): Promise<Survey>;
}

export interface LocalGpusForPrograms extends GpusForPrograms {
  /** It ends as `unsupported`, with no output, if the kernels could not be made ready for the GPU. */
  runProgram(
    job: ProgramJob,
    deviceSource: DeviceSource | undefined,
    hooks: RunHooks,
  ): Promise<ProgramEnding>;
}

export interface RemoteGpusForPrograms extends GpusForPrograms {
  delegate(request: ProgramRequest, hooks: RunHooks): Promise<Result | Ending>;
}

export interface ProgramExecutors {
  compiler: ProgramCompiler;
  simulateProgram(job: ProgramJob, signal?: AbortSignal): Promise<ProgramEnding>;
  hardware: LocalGpusForPrograms | RemoteGpusForPrograms;
}
