import type { Result } from '../../labs/result/result';
import type { AnyPlannedRun } from '../../labs/run/plan-program';
import type { Runner } from '../executors/runner';
import type { MarkingContext } from '../questions/kind';
import type { Runs } from '../runs/runs';
import { serverIsStopping } from './turns';

/** Makes the simulations that marking needs. Each waits a learner's turn, and is listed nowhere. */
export class MarkingRuns {
  private isClosed = false;

  constructor(
    private readonly runner: Pick<Runner, 'plan' | 'planProgram'>,
    private readonly runs: Pick<Runs, 'runUnlisted'>,
  ) {}

  inTurnOf(learner: string): Pick<MarkingContext, 'simulate' | 'simulateProgram'> {
    const { runner } = this;
    return {
      simulate: (request, machine) =>
        this.carryOut(learner, runner.plan(request, { id: 'built', source: 'simulated', machine })),
      simulateProgram: (request, target) => this.carryOut(learner, runner.planProgram(request, target)),
    };
  }

  async carryOut(learner: string, planning: Promise<AnyPlannedRun>): Promise<Result> {
    const planned = await planning;
    // A queue that has been closed would never start the run, nor cancel it.
    if (this.isClosed) throw serverIsStopping();
    const result = await this.runs.runUnlisted(learner, planned);
    if (result.status === 'cancelled') throw serverIsStopping();
    return result;
  }

  close(): void {
    this.isClosed = true;
  }
}
