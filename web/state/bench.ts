import type { RunStatus, RunSummary } from '../../labs/api';
import type { Result } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import { api } from './api';
import { startRun } from './browser-run';
import { changed } from './changes';
import type { Underway } from './live-run';

export const MOST_COMPARED = 6;

/** Free runs: the one under way, the history, and the runs that are ticked for a closer look. */
class Bench {
  live?: Underway;
  history: RunSummary[] = [];
  /** In the order that they were ticked. The first is what the others are compared with. */
  ticked = new Map<string, Result>();

  async refresh(): Promise<void> {
    this.history = (await api<{ runs: RunSummary[] }>('GET', '/runs')).runs;
    changed();
  }

  async run(request: RunRequest): Promise<void> {
    const live = (this.live = await startRun(request));
    changed();
    try {
      const result = await live.result;
      this.ticked = new Map([[live.id, result]]);
      await this.refresh();
    } finally {
      this.live = undefined;
      changed();
    }
  }

  async toggle(id: string): Promise<void> {
    if (!this.ticked.delete(id)) {
      const { result } = await api<RunStatus>('GET', `/runs/${id}`);
      if (result) this.ticked.set(id, result);
    }
    changed();
  }
}

export const bench = new Bench();
