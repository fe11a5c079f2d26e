import type { RunStatus, RunSummary } from '../../labs/api';
import type { Result } from '../../labs/result/result';
import { mysterySeed } from '../../labs/run/mystery-id';
import type { RunRequest } from '../../labs/run/request';
import { api } from './api';
import { lab } from './lab';
import type { LiveRun } from './live-run';
import { startRun } from './start-run';
import { tracked } from './tracked';

export const MAX_COMPARED = 6;

/** Whether a run was made on a mystery machine. */
export const isProbe = ({ machine }: Result) => mysterySeed(machine) !== undefined && !lab.machine(machine);

/** Free runs: the one under way, the history, and the runs that are ticked for a closer look. */
class Bench {
  @tracked live?: LiveRun;
  @tracked history: RunSummary[] = [];
  /** By id, in the order that they were ticked. The first is what the others are compared with. */
  @tracked ticked: ReadonlyMap<string, Result> = new Map();

  async refresh(): Promise<void> {
    const { runs } = await api<{ runs: RunSummary[] }>('GET', '/runs');
    this.history = runs;
    // A mystery may have been solved since, which releases its probes' findings.
    for (const [id, earlier] of this.ticked) {
      if (!isProbe(earlier)) continue;
      const { result } = await api<RunStatus>('GET', `/runs/${id}`);
      if (result && this.ticked.has(id)) this.ticked = new Map(this.ticked).set(id, result);
    }
  }

  async run(request: RunRequest): Promise<void> {
    const live = await startRun(request);
    this.live = live;
    try {
      const result = await live.result;
      this.ticked = new Map([[live.id, result]]);
      await this.refresh();
    } finally {
      this.live = undefined;
    }
  }

  async toggle(id: string): Promise<void> {
    if (this.ticked.has(id)) {
      this.ticked = new Map([...this.ticked].filter(([other]) => other !== id));
      return;
    }
    const { result } = await api<RunStatus>('GET', `/runs/${id}`);
    // The map is replaced even if there is no result, so that the page clears the tick.
    const ticked = new Map(this.ticked);
    if (result) ticked.set(id, result);
    this.ticked = ticked;
  }
}

export const bench = new Bench();
