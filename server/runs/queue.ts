// The runs that are under way, and the queue for the GPUs. It is first come, first served, which is fair since a
// learner in a class has one place in it.
import type { RunEvent } from '../../labs/api';
import type { Progress } from '../../labs/result/events';
import type { Result } from '../../labs/result/result';
import type { AnyPlannedRun } from '../../labs/run/plan-program';
import { Durations, type Standing } from '../executors/durations';

/** One learner's claim on a queued run. Its id is the one that the learner knows the run by. */
export interface Ticket {
  id: string;
  learner: string;
  queued: QueuedRun;
  listeners: Set<(event: RunEvent) => void>;
}

export interface QueuedRun {
  id: string;
  /** Equal for requests that one run can serve. Absent where it is not to be shared. */
  shareKey?: string;
  run: AnyPlannedRun;
  /** Who asked for it first. */
  learner: string;
  /** A run for the whole class goes ahead of every queue. */
  first?: boolean;
  state: 'queued' | 'running';
  /** Set while it waits in a queue, whether for the GPUs or for a worker. */
  standing?: () => Standing | undefined;
  /** The state and position that its holders last heard, as JSON. */
  told?: string;
  tickets: Set<Ticket>;
  /** Kept so that a page which joins late, or reloads, sees the chart fill from the start. */
  events: Progress[];
  controller: AbortController;
  /** Resolves, and never rejects, once its holders have the result. */
  finished?: Promise<Result>;
}

export class GpuQueue {
  readonly running = new Set<QueuedRun>();
  /** Programs that will want the GPUs once they have been compiled and simulated. They hold nobody up. */
  readonly preparing = new Set<QueuedRun>();
  private readonly ready: QueuedRun[] = [];
  private readonly starters = new Map<QueuedRun, () => void>();
  private isPaused = false;
  private readonly durations: Durations<QueuedRun>;
  /** Worked out when someone asks, and good until the queue changes. */
  private standings?: Map<QueuedRun, Standing>;

  /** `width` is how many runs may have GPUs at once. */
  constructor(
    private readonly width: number,
    private readonly onChange: () => void,
  ) {
    this.durations = new Durations(width, ({ run }) => run.experiment.id);
  }

  /** All that are bound for the GPUs and have not reached them. */
  get waiting(): QueuedRun[] {
    return [...this.ready, ...this.preparing];
  }

  /** Those that have the GPUs, and then those that are ready for them, in their order. */
  get entries(): QueuedRun[] {
    return [...this.running, ...this.ready];
  }

  set paused(paused: boolean) {
    this.isPaused = paused;
    this.advance();
  }

  /** Holds the GPUs only while `use` lasts. Rejects if the run is cancelled while it waits. */
  async take<Value>(queued: QueuedRun, use: () => Promise<Value>): Promise<Value> {
    await this.turnOf(queued);
    const startedAt = performance.now();
    try {
      return await use();
    } finally {
      if (!queued.controller.signal.aborted)
        this.durations.note(queued, (performance.now() - startedAt) / 1000);
      this.running.delete(queued);
      this.advance();
    }
  }

  private turnOf(queued: QueuedRun): Promise<void> {
    const { signal } = queued.controller;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = () => {
        signal.removeEventListener('abort', cancel);
        this.ready.splice(this.ready.indexOf(queued), 1);
        this.starters.delete(queued);
        queued.standing = undefined;
      };
      const cancel = () => {
        leave();
        reject(signal.reason as Error);
        this.advance();
      };
      signal.addEventListener('abort', cancel);
      this.starters.set(queued, () => {
        leave();
        this.running.add(queued);
        resolve();
      });

      this.preparing.delete(queued);
      if (queued.first) this.ready.unshift(queued);
      else this.ready.push(queued);
      queued.state = 'queued';
      queued.standing = () => this.standingOf(queued);
      this.advance();
    });
  }

  private standingOf(queued: QueuedRun): Standing | undefined {
    this.standings ??= this.durations.standings(this.running, this.ready, this.isPaused);
    return this.standings.get(queued);
  }

  private advance(): void {
    const free = this.isPaused ? 0 : this.width - this.running.size;
    for (const next of this.ready.slice(0, free)) this.starters.get(next)?.();
    this.standings = undefined;
    this.onChange();
  }
}
