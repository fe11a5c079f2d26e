// Runs waiting for, and holding, one kind of executor. First come, first served; equal requests become one job.
import type { QueuePosition, RunEvent } from '../../labs/api';
import { sum } from '../../labs/basics/statistics';
import type { PlannedRun } from '../../labs/run/plan';

const FIRST_ESTIMATE_SECONDS = 1.5;

/** One learner's claim on a job. */
export interface Ticket {
  id: string;
  learner: string;
  job: QueuedRun;
  listeners: Set<(event: RunEvent) => void>;
}

export interface QueuedRun {
  id: string;
  /** Equal for requests that one run can serve. Absent where it is not to be shared. */
  key?: string;
  plan: PlannedRun;
  queue: Queue;
  state: 'queued' | 'running';
  tickets: Set<Ticket>;
  /** Kept so that a page which joins late, or reloads, sees the chart fill from the start. */
  events: RunEvent[];
  controller: AbortController;
  /** Set once it has left the queue. */
  finished?: Promise<void>;
}

export class Queue {
  readonly waiting: QueuedRun[] = [];
  readonly running = new Set<QueuedRun>();
  private stopped = false;
  /** By experiment, a running average. */
  private readonly seconds = new Map<string, number>();

  constructor(
    private readonly width: number,
    private readonly carryOut: (job: QueuedRun) => Promise<void>,
  ) {}

  /** Those that are running, and then the rest in their order. */
  get jobs(): QueuedRun[] {
    return [...this.running, ...this.waiting];
  }

  set paused(paused: boolean) {
    this.stopped = paused;
    this.advance();
  }

  add(job: QueuedRun, first = false): void {
    this.waiting.splice(first ? 0 : this.waiting.length, 0, job);
  }

  remove(job: QueuedRun): void {
    if (this.waiting.includes(job)) this.waiting.splice(this.waiting.indexOf(job), 1);
    this.advance();
  }

  placeOf(job: QueuedRun): QueuePosition | undefined {
    return this.places().get(job);
  }

  /** Starts what can start, and tells the rest where they now stand. */
  advance(): void {
    while (!this.stopped && this.running.size < this.width && this.waiting[0])
      this.start(this.waiting.shift() as QueuedRun);
    for (const [job, place] of this.places()) {
      for (const { listeners } of job.tickets)
        listeners.forEach((tell) => tell({ type: 'state', state: 'queued', ...place }));
    }
  }

  private places(): Map<QueuedRun, QueuePosition> {
    const estimate = ({ plan }: QueuedRun) =>
      (this.seconds.get(plan.experiment.id) ?? FIRST_ESTIMATE_SECONDS) / this.width;
    let ahead = sum([...this.running].map(estimate)) / 2;
    return new Map(
      this.waiting.map((job, index) => {
        const waitSeconds = Math.ceil(ahead);
        ahead += estimate(job);
        return [job, { position: index + 1, waitSeconds, paused: this.stopped, sharedBy: job.tickets.size }];
      }),
    );
  }

  private start(job: QueuedRun): void {
    const start = performance.now();
    const { id } = job.plan.experiment;
    this.running.add(job);
    job.finished = this.carryOut(job).finally(() => {
      const took = (performance.now() - start) / 1000;
      if (!job.controller.signal.aborted)
        this.seconds.set(id, 0.3 * took + 0.7 * (this.seconds.get(id) ?? took));
      this.running.delete(job);
      this.advance();
    });
  }
}
