import type { Result } from '../../labs/result/result';
import { conductRun } from '../../labs/run/conduct';
import { conductProgram } from '../../labs/run/conduct-program';
import type { Executors, RunHooks } from '../../labs/run/executor';
import { planRun, type PlannedRun } from '../../labs/run/plan';
import { isProgram, planProgram, type AnyPlannedRun, type PlannedProgram } from '../../labs/run/plan-program';
import type { ProgramExecutors } from '../../labs/run/program-executors';
import type { ProgramRequest } from '../../labs/run/program-request';
import type { ExperimentRequest } from '../../labs/run/request';
import type { Target } from '../../labs/run/target';
import type { Hardware } from './choose-hardware';
import { CompilerThread } from './compiler-thread';
import { simulateInThread } from './program-simulation';
import { SimulatorPool } from './simulator-pool';

/** Owns the server's executors, and hands them to the planner and the conductor. */
export class Runner implements Executors, ProgramExecutors {
  readonly compiler = new CompilerThread();
  readonly simulateProgram = simulateInThread;
  readonly simulator = new SimulatorPool();

  constructor(readonly hardware: Hardware) {}

  plan(request: ExperimentRequest, target: Target): Promise<PlannedRun> {
    return planRun(request, target, this);
  }

  planProgram(request: ProgramRequest, target: Target): Promise<PlannedProgram> {
    return planProgram(request, target, this);
  }

  run(run: AnyPlannedRun, hooks?: RunHooks): Promise<Result> {
    return isProgram(run) ? conductProgram(run, this, hooks) : conductRun(run, this, hooks);
  }

  async close(): Promise<void> {
    await Promise.all([this.hardware.close(), this.simulator.close(), this.compiler.close()]);
  }
}
