import type { Result } from '../../labs/result/result';
import { conductRun } from '../../labs/run/conduct';
import type { Executors, RunHooks } from '../../labs/run/executor';
import { planRun, type PlannedRun } from '../../labs/run/plan';
import type { ExperimentRequest } from '../../labs/run/request';
import type { Target } from '../../labs/run/target';
import type { Hardware } from './choose-hardware';
import { SimulatorPool } from './simulator-pool';

/** Owns the server's executors, and hands them to the planner and the conductor. */
export class Runner implements Executors {
  readonly simulator = new SimulatorPool();

  constructor(readonly hardware: Hardware) {}

  plan(request: ExperimentRequest, target: Target): Promise<PlannedRun> {
    return planRun(request, target, this);
  }

  run(run: PlannedRun, hooks?: RunHooks): Promise<Result> {
    return conductRun(run, this, hooks);
  }

  async close(): Promise<void> {
    await Promise.all([this.hardware.close(), this.simulator.close()]);
  }
}
