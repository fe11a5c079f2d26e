import { createHash, randomUUID } from 'node:crypto';
import type { RunEvent, RunStatus, RunSummary } from '../../labs/api';
import { InputError, messageOf } from '../../labs/basics/errors';
import type { Result } from '../../labs/result/result';
import { assemble } from '../../labs/run/assemble';
import type { PlannedRun } from '../../labs/run/plan';
import { paramsKey } from '../../labs/run/recording';
import type { RunRequest } from '../../labs/run/request';
import { Recent } from '../basics/recent';
import { CANCELLED } from '../executors/child-process';
import type { Runner } from '../executors/runner';
import { SIMULATORS } from '../executors/simulator-pool';
import type { RunStore } from '../store/run-store';
import { Queue, type QueuedRun, type Ticket } from './queue';

export const MAX_UNFINISHED_RUNS = 64;
export const MAX_LISTED_RUNS = 100;
const REMEMBERED = 200;
const INTERRUPTED = { status: 'failed', reason: 'The server stopped before this run had finished.' } as const;

type Exercise = RunRequest['exercise'];

const keyOf = ({ experiment, params, machine, machineId, changes, source, risk }: PlannedRun) =>
  createHash('sha256')
    .update(JSON.stringify([experiment.id, paramsKey(params), machine, machineId, changes, source, risk]))
    .digest('hex');

/** The runs that the server has accepted: those under way in memory, and every one in the store. */
export class Runs {
  readonly hardware: Queue;
  private readonly simulators = new Queue(SIMULATORS, (job) => this.carryOut(job));
  private readonly tickets = new Map<string, Ticket>();
  /** Results that the store refused, as on a full disk. They can still be read until the server stops. */
  private readonly unsaved = new Recent<{ learner: string; result: Result }>(REMEMBERED);
  /** A simulation repeats exactly, so a class need not wait for the same one again. */
  private readonly simulated = new Recent<Result>(REMEMBERED);

  /** In a class each learner has one run in each queue, and equal requests are merged. */
  constructor(
    private readonly runner: Runner,
    private readonly store: RunStore,
    private readonly inClass = false,
  ) {
    this.hardware = new Queue(runner.hardware.parallel, (job) => this.carryOut(job));
  }

  start(learner: string, plan: PlannedRun, exercise?: Exercise): string {
    const queue = this.queueFor(plan);
    const own = [...this.tickets.values()].filter((ticket) => ticket.learner === learner);
    if (this.inClass && own.some(({ job }) => job.queue === queue))
      throw new InputError('too-many-runs', 'You already have a run under way. Wait for it, or cancel it.');
    if (own.length >= MAX_UNFINISHED_RUNS)
      throw new InputError(
        'too-many-runs',
        `${MAX_UNFINISHED_RUNS} runs are already waiting. Try again when some have finished.`,
      );

    const key = this.inClass ? keyOf(plan) : undefined;
    const known = key && this.simulated.get(key);
    if (known) return this.keep(learner, known, exercise);
    const id = this.reserve(learner, plan, exercise);
    const joinable = queue === this.hardware ? queue.waiting : queue.jobs;
    const twin = joinable.find((job) => key && job.key === key && !job.controller.signal.aborted);
    this.issue(id, learner, twin ?? this.enqueue(plan, key));
    queue.advance();
    return id;
  }

  /** One run, ahead of the queue, that counts as each learner's own. */
  startForAll(learners: string[], plan: PlannedRun, exercise: Exercise): void {
    const ids = this.store.together(() =>
      learners.map((learner) => [this.reserve(learner, plan, exercise), learner] as const),
    );
    const job = this.enqueue(plan, undefined, true);
    for (const [id, learner] of ids) this.issue(id, learner, job);
    job.queue.advance();
  }

  /** Files a result that was made elsewhere. */
  keep(learner: string, result: Result, exercise?: Exercise): string {
    const id = randomUUID();
    this.store.add(id, learner, result, exercise);
    return id;
  }

  isActive(id: string): boolean {
    return this.tickets.has(id);
  }

  /** The latest finished runs, newest first. */
  history(learner: string): RunSummary[] {
    return this.store.recent(learner, MAX_LISTED_RUNS).filter(({ id }) => !this.isActive(id));
  }

  status(learner: string, id: string): RunStatus {
    const ticket = this.tickets.get(id);
    const unsaved = this.unsaved.get(id);
    if (ticket?.learner === learner)
      return { state: ticket.job.state, ...ticket.job.queue.placeOf(ticket.job) };
    const result = unsaved?.learner === learner ? unsaved.result : this.store.result(learner, id);
    if (!result) throw new InputError('not-found', `There is no run with the id "${id}".`);
    return { state: 'done', result };
  }

  /** Replays what has happened, then follows the run to its `done` event. Gives a way to stop listening. */
  follow(learner: string, id: string, listener: (event: RunEvent) => void): () => void {
    const { result, ...status } = this.status(learner, id);
    const ticket = this.tickets.get(id);
    listener(result ? { type: 'done', result } : { ...status, type: 'state', state: 'queued' });
    ticket?.job.events.forEach((event) => listener(event));
    ticket?.listeners.add(listener);
    return () => ticket?.listeners.delete(listener);
  }

  /** A run that others share goes on for them. */
  async cancel(learner: string, id: string): Promise<RunStatus> {
    this.status(learner, id);
    const ticket = this.tickets.get(id);
    if (ticket?.job.tickets.size === 1) await this.stop(ticket.job);
    else if (ticket) this.settle([ticket], assemble(ticket.job.plan, CANCELLED));
    return this.status(learner, id);
  }

  async cancelAllOf(learner: string): Promise<void> {
    for (const ticket of [...this.tickets.values()])
      if (ticket.learner === learner) await this.cancel(learner, ticket.id);
  }

  async stop(job: QueuedRun): Promise<void> {
    job.controller.abort();
    if (job.finished) return job.finished;
    this.settle([...job.tickets], assemble(job.plan, CANCELLED));
    job.queue.remove(job);
  }

  async close(): Promise<void> {
    for (const queue of [this.hardware, this.simulators]) queue.paused = true;
    await Promise.all(
      [...new Set([...this.tickets.values()].map(({ job }) => job))].map((job) => this.stop(job)),
    );
  }

  private queueFor({ source, obstacle, risk }: PlannedRun): Queue {
    return source === 'measured' && !obstacle && !risk ? this.hardware : this.simulators;
  }

  /** Stored first, so that it stands as the result if the server dies before there is a real one. */
  private reserve(learner: string, plan: PlannedRun, exercise: Exercise): string {
    return this.keep(learner, assemble(plan, INTERRUPTED), exercise);
  }

  private enqueue(plan: PlannedRun, key?: string, first = false): QueuedRun {
    const queue = this.queueFor(plan);
    const job: QueuedRun = {
      id: randomUUID(),
      key,
      plan,
      queue,
      state: 'queued',
      tickets: new Set(),
      events: [],
      controller: new AbortController(),
    };
    queue.add(job, first);
    return job;
  }

  private issue(id: string, learner: string, job: QueuedRun): void {
    const ticket = { id, learner, job, listeners: new Set<never>() };
    job.tickets.add(ticket);
    this.tickets.set(id, ticket);
  }

  private async carryOut(job: QueuedRun): Promise<void> {
    const { plan, key, tickets } = job;
    const emit = (event: RunEvent) => {
      job.events.push(event);
      for (const { listeners } of tickets) listeners.forEach((tell) => tell(event));
    };
    const onStart = () => emit({ type: 'state', state: (job.state = 'running') });
    const result = await this.runner
      .run(plan, { emit, onStart, signal: job.controller.signal })
      .catch((error: unknown) => assemble(plan, { status: 'failed', reason: messageOf(error) }));
    if (key && result.source === 'simulated' && ['ok', 'corrupt', 'hung'].includes(result.status))
      this.simulated.set(key, result);
    this.settle(
      [...tickets],
      tickets.size > 1 && result.source === 'measured' ? { ...result, sharedBy: tickets.size } : result,
    );
  }

  private settle(tickets: Ticket[], result: Result): void {
    try {
      this.store.finish(
        tickets.map(({ id }) => id),
        result,
      );
    } catch (error) {
      console.error(`A result could not be saved: ${messageOf(error)}`);
      for (const { id, learner } of tickets) this.unsaved.set(id, { learner, result });
    }
    for (const ticket of tickets) {
      this.tickets.delete(ticket.id);
      ticket.job.tickets.delete(ticket);
      ticket.listeners.forEach((tell) => tell({ type: 'done', result }));
    }
  }
}
