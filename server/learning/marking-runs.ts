import type { Result } from '../../labs/result/result';
import type { AnyPlannedRun } from '../../labs/run/plan-program';
import type { Runner } from '../executors/runner';
import type { MarkingContext } from '../questions/kind';
import type { Runs } from '../runs/runs';
import { serverIsStopping } from './turns';

/** Makes the simulations that marking needs. Each waits a learner's turn, and is listed nowhere. */
export class MarkingRuns {
  constructor(
    private readonly runner: Pick<Runner, 'plan' | 'planProgram' | 'reader'>,
    private readonly runs: Pick<Runs, 'runUnlisted'>,
  ) {}

  inTurnOf(learner: string): Pick<MarkingContext, 'readMachine' | 'simulate' | 'simulateProgram'> {
    const { runner } = this;
    return {
      readMachine: async (text) => (await runner.reader.machine(learner, text, 'your machine')).known.machine,
      simulate: (request, machine) =>
        this.carryOut(learner, runner.plan(request, { id: 'built', source: 'simulated', machine })),
      simulateProgram: (request, target) => this.carryOut(learner, runner.planProgram(request, target)),
    };
  }

  async carryOut(learner: string, planning: Promise<AnyPlannedRun>): Promise<Result> {
    const result = await this.runs.runUnlisted(learner, await planning);
    if (result.status === 'cancelled') throw serverIsStopping();
    return result;
  }
}
