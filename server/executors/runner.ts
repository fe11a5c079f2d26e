import { range } from '../../labs/basics/lists';
import type { Result } from '../../labs/result/result';
import { conductRun } from '../../labs/run/conduct';
import { conductProgram } from '../../labs/run/conduct-program';
import type { Executors, RunHooks } from '../../labs/run/executor';
import { planRun, type PlannedRun } from '../../labs/run/plan';
import { isProgram, planProgram, type AnyPlannedRun, type PlannedProgram } from '../../labs/run/plan-program';
import type { ProgramEnding, ProgramExecutors, ProgramJob } from '../../labs/run/program-executors';
import type { ProgramRequest } from '../../labs/run/program-request';
import type { ExperimentRequest } from '../../labs/run/request';
import type { Target } from '../../labs/run/target';
import type { Hardware } from './choose-hardware';
import { CompilerThread } from './compiler-thread';
import { ProgramPool } from './program-pool';
import { Reader } from './reader';
import { SimulatorPool } from './simulator-pool';
import { COMPILERS } from './worker-counts';

export type AllExecutors = Executors & ProgramExecutors;

/** Owns the server's executors, and hands them to the planner and the conductor. */
export class Runner implements AllExecutors {
  readonly compiler = new CompilerThread();
  /** Only a class uses more than the first. A thread starts when it is first needed. */
  readonly compilers = [this.compiler, ...range(COMPILERS - 1).map(() => new CompilerThread())];
  private readonly programs = new ProgramPool();
  readonly simulator = new SimulatorPool();
  readonly reader = new Reader();

  constructor(readonly hardware: Hardware) {}

  plan(request: ExperimentRequest, target: Target): Promise<PlannedRun> {
    return planRun(request, target, this);
  }

  planProgram(request: ProgramRequest, target: Target): Promise<PlannedProgram> {
    return planProgram(request, target, this);
  }

  simulateProgram(job: ProgramJob, signal?: AbortSignal): Promise<ProgramEnding> {
    return this.programs.simulate(job, signal);
  }

  /** The server gives `executors` that wait for their learner's turn. */
  run(run: AnyPlannedRun, hooks?: RunHooks, executors: AllExecutors = this): Promise<Result> {
    return isProgram(run) ? conductProgram(run, executors, hooks) : conductRun(run, executors, hooks);
  }

  async close(): Promise<void> {
    const parts = [this.hardware, this.simulator, this.programs, this.reader, ...this.compilers];
    await Promise.all(parts.map((part) => part.close()));
  }
}
