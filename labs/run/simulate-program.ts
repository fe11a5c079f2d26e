import { runProgram, type ProgramOutcome } from '../programs/run-program';
import type { Platform } from '../programs/sandbox/platform';
import { ProgramSimulator } from '../simulator/program-simulator';
import type { ProgramJob } from './program-executors';

/** In the thread that calls it, which it blocks. */
export function simulateProgram(job: ProgramJob, platform: Platform): ProgramOutcome {
  return runProgram(job, job.machine, { simulator: new ProgramSimulator(job.machine) }, platform);
}
