// The one place where runs wait. There is a queue for the hardware, one for simulated experiments and one for
// simulated programs, each first come, first served.
import type { QueuePosition, RunEvent } from '../../labs/api';
import { sum } from '../../labs/basics/statistics';
import type { Result } from '../../labs/result/result';
import type { AnyPlannedRun } from '../../labs/run/plan-program';

const FIRST_ESTIMATE_SECONDS = 1.5;
/** The weight of the latest run in an experiment's average duration. */
const LATEST_WEIGHT = 0.3;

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
  queue: Queue;
  state: 'queued' | 'running';
  tickets: Set<Ticket>;
  /** For a run that the server makes for itself, and so has no ticket. */
  onResult?: (result: Result) => void;
  /** Kept so that a page which joins late, or reloads, sees the chart fill from the start. */
  events: RunEvent[];
  controller: AbortController;
  /** Set once it has started. */
  finished?: Promise<void>;
}

export function tellHolders({ tickets }: QueuedRun, event: RunEvent): void {
  for (const { listeners } of tickets) {
    for (const listener of listeners) listener(event);
  }
}

export class Queue {
  readonly waiting: QueuedRun[] = [];
  readonly running = new Set<QueuedRun>();
  private isPaused = false;
  private readonly averageSeconds = new Map<string, number>();

  /** `width` is how many runs may be under way at once. */
  constructor(
    private readonly width: number,
    private readonly carryOut: (queued: QueuedRun) => Promise<void>,
  ) {}

  /** Those that are running, and then the rest in their order. */
  get entries(): QueuedRun[] {
    return [...this.running, ...this.waiting];
  }

  set paused(paused: boolean) {
    this.isPaused = paused;
    this.advance();
  }

  /** Nothing starts before `advance`, so that tickets can be issued first. */
  add(queued: QueuedRun, where: 'first' | 'last'): void {
    if (where === 'first') this.waiting.unshift(queued);
    else this.waiting.push(queued);
  }

  remove(queued: QueuedRun): void {
    const index = this.waiting.indexOf(queued);
    if (index >= 0) this.waiting.splice(index, 1);
    this.advance();
  }

  positionOf(queued: QueuedRun): QueuePosition | undefined {
    return this.positions().get(queued);
  }

  /** Starts what can start, and tells the rest where they now stand. */
  advance(): void {
    while (!this.isPaused && this.running.size < this.width) {
      const next = this.waiting.shift();
      if (!next) break;
      this.start(next);
    }
    for (const [queued, position] of this.positions())
      tellHolders(queued, { type: 'state', state: 'queued', ...position });
  }

  private positions(): Map<QueuedRun, QueuePosition> {
    const delayBy = ({ run }: QueuedRun) =>
      (this.averageSeconds.get(run.experiment.id) ?? FIRST_ESTIMATE_SECONDS) / this.width;
    // On average, a run that is under way is half done.
    let secondsAhead = sum([...this.running].map(delayBy)) / 2;

    const positions = new Map<QueuedRun, QueuePosition>();
    for (const [index, queued] of this.waiting.entries()) {
      positions.set(queued, {
        position: index + 1,
        waitSeconds: Math.ceil(secondsAhead),
        paused: this.isPaused,
        sharedBy: queued.tickets.size,
      });
      secondsAhead += delayBy(queued);
    }
    return positions;
  }

  private start(queued: QueuedRun): void {
    const startedAt = performance.now();
    this.running.add(queued);
    queued.finished = this.carryOut(queued).finally(() => {
      if (!queued.controller.signal.aborted)
        this.noteDuration(queued.run.experiment.id, (performance.now() - startedAt) / 1000);
      this.running.delete(queued);
      this.advance();
    });
  }

  private noteDuration(experiment: string, seconds: number): void {
    const earlier = this.averageSeconds.get(experiment) ?? seconds;
    this.averageSeconds.set(experiment, LATEST_WEIGHT * seconds + (1 - LATEST_WEIGHT) * earlier);
  }
}
