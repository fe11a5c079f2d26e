// The runs that `lanelab check` makes: each distinct request once, and a few at a time.
import { digestOf, type Digest } from '../../labs/lesson/step-run';
import type { PlannedRun } from '../../labs/run/plan';
import { paramsKey } from '../../labs/run/recording';
import type { ExperimentRequest } from '../../labs/run/request';
import type { KnownMachine } from '../../labs/run/target';
import type { Runner } from '../executors/runner';
import { SIMULATORS } from '../executors/simulator-pool';

/** Results are large, and thousands are made, so only this much of each is kept. */
export type Simulated = Digest & { reason?: string };

export class Simulations {
  private readonly made = new Map<string, Promise<Simulated>>();
  private readonly waiting: (() => void)[] = [];
  private running = 0;

  constructor(private readonly runner: Pick<Runner, 'plan' | 'run'>) {}

  async run(request: ExperimentRequest, target: KnownMachine): Promise<Simulated> {
    const planned = await this.runner.plan(request, target);
    const key = JSON.stringify([target.id, request.experiment, planned.changes, paramsKey(planned.params)]);
    const simulated = this.made.get(key) ?? this.runInTurn(planned);
    this.made.set(key, simulated);
    return simulated;
  }

  private async runInTurn(planned: PlannedRun): Promise<Simulated> {
    if (this.running < SIMULATORS) this.running++;
    else await new Promise<void>((takeOver) => this.waiting.push(takeOver));
    try {
      const result = await this.runner.run(planned);
      return { ...digestOf(result), reason: result.reason };
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
