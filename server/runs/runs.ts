import { createHash, randomUUID } from 'node:crypto';
import type { RunEvent, RunStatus, RunSummary } from '../../labs/api';
import { InputError, messageOf } from '../../labs/basics/errors';
import type { Ending } from '../../labs/result/events';
import type { Result, Status } from '../../labs/result/result';
import { assemble } from '../../labs/run/assemble';
import { assembleProgram } from '../../labs/run/assemble-program';
import { CANCELLED } from '../../labs/run/executor';
import { isProgram, type AnyPlannedRun } from '../../labs/run/plan-program';
import { paramsKey } from '../../labs/run/recording';
import { Recent } from '../basics/recent';
import type { Runner } from '../executors/runner';
import { SIMULATORS } from '../executors/simulator-pool';
import type { LessonStep, RunStore } from '../store/run-store';
import { Queue, tellHolders, type QueuedRun, type Ticket } from './queue';

export const MAX_UNFINISHED_RUNS = 64;
export const MAX_LISTED_RUNS = 100;
const REMEMBERED = 200;
const INTERRUPTED = { status: 'failed', reason: 'The server stopped before this run had finished.' } as const;
/** A simulation that ended in one of these would end in it again. */
const REPEATABLE: Status[] = ['ok', 'corrupt', 'hung'];

function shareKeyOf(run: AnyPlannedRun): string {
  const { experiment, params, machine, machineId, changes, source, risk } = run;
  const work = isProgram(run) ? run.request : paramsKey(params);
  return createHash('sha256')
    .update(JSON.stringify([experiment.id, work, machine, machineId, changes, source, risk]))
    .digest('hex');
}

/** The result of a run that never got to its end. */
const unfinished = (run: AnyPlannedRun, ending: Ending) =>
  isProgram(run) ? assembleProgram(run, ending) : assemble(run, ending);

/** A program that ran out of real time may not on a less busy server. */
const repeats = ({ status, program }: Result) => REPEATABLE.includes(status) && program?.exitCode !== null;

/** A machine may later be edited, removed or surveyed again, so a stored result keeps its own description of it. */
function described(result: Result, { machine, shownAs }: AnyPlannedRun): Result {
  return { ...result, description: result.ranOn?.machine ?? shownAs ?? machine };
}

/** The runs that the server has accepted: those under way in memory, and every one in the store. */
export class Runs {
  readonly hardware: Queue;
  private readonly simulators = new Queue(SIMULATORS, (queued) => this.carryOut(queued));
  /** A program may take half a minute, and must not hold up a lesson. */
  private readonly programs = new Queue(SIMULATORS, (queued) => this.carryOut(queued));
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
    this.hardware = new Queue(runner.hardware.parallel, (queued) => this.carryOut(queued));
  }

  /** Gives the id that the learner can follow the run by. */
  start(learner: string, run: AnyPlannedRun, step?: LessonStep): string {
    const queue = this.queueFor(run);
    this.checkRoomFor(learner, queue);

    const shareKey = this.inClass ? shareKeyOf(run) : undefined;
    const remembered = shareKey && this.simulated.get(shareKey);
    if (remembered) return this.keep(learner, described(remembered, run), step);

    const id = this.reserve(learner, run, step);
    const queued = this.equalRunIn(queue, shareKey) ?? this.enqueue(run, 'last', shareKey);
    this.issueTicket(id, learner, queued);
    queue.advance();
    return id;
  }

  /** One run, ahead of the queue, that counts as each learner's own. */
  startForAll(learners: string[], run: AnyPlannedRun, step: LessonStep): void {
    const reserved = this.store.transaction(() =>
      learners.map((learner) => ({ learner, id: this.reserve(learner, run, { ...step, forClass: true }) })),
    );
    const queued = this.enqueue(run, 'first');
    for (const { id, learner } of reserved) this.issueTicket(id, learner, queued);
    queued.queue.advance();
  }

  /** A run that the server needs for itself, as to mark an answer. It waits that learner's turn, and is stored nowhere. */
  runUnlisted(_learner: string, run: AnyPlannedRun): Promise<Result> {
    return new Promise((resolve) => {
      const queued = this.enqueue(run, 'last');
      queued.onResult = resolve;
      queued.queue.advance();
    });
  }

  /** Files a result that was made elsewhere. */
  keep(learner: string, result: Result, step?: LessonStep): string {
    const id = randomUUID();
    this.store.add(id, learner, result, step);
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
    if (ticket?.learner === learner) {
      const { queued } = ticket;
      return { state: queued.state, ...queued.queue.positionOf(queued) };
    }
    const unsaved = this.unsaved.get(id);
    const result = unsaved?.learner === learner ? unsaved.result : this.store.result(learner, id);
    if (!result) throw new InputError('not-found', `There is no run with the id "${id}".`);
    return { state: 'done', result };
  }

  /** Replays what has happened, then follows the run to its `done` event. Gives a function that stops listening. */
  follow(learner: string, id: string, listener: (event: RunEvent) => void): () => void {
    const { result, ...status } = this.status(learner, id);
    const ticket = this.tickets.get(id);
    listener(result ? { type: 'done', result } : { ...status, type: 'state', state: 'queued' });
    ticket?.queued.events.forEach((event) => listener(event));
    ticket?.listeners.add(listener);
    return () => ticket?.listeners.delete(listener);
  }

  /** A run that others share goes on for them. */
  async cancel(learner: string, id: string): Promise<RunStatus> {
    // Asked first, since it refuses a run that is another learner's.
    const status = this.status(learner, id);
    const ticket = this.tickets.get(id);
    if (!ticket) return status;
    if (ticket.queued.tickets.size === 1) await this.stop(ticket.queued);
    else this.settle([ticket], described(unfinished(ticket.queued.run, CANCELLED), ticket.queued.run));
    return this.status(learner, id);
  }

  async cancelAllOf(learner: string): Promise<void> {
    for (const { id } of this.ticketsOf(learner)) await this.cancel(learner, id);
  }

  /** Cancels a run for everyone who shares it. */
  async stop(queued: QueuedRun): Promise<void> {
    queued.controller.abort();
    if (queued.finished) return queued.finished;
    this.finish(queued, unfinished(queued.run, CANCELLED));
    queued.queue.remove(queued);
  }

  async close(): Promise<void> {
    const queues = [this.hardware, this.simulators, this.programs];
    for (const queue of queues) queue.paused = true;
    await Promise.all(queues.flatMap((queue) => queue.entries).map((queued) => this.stop(queued)));
  }

  private queueFor(run: AnyPlannedRun): Queue {
    if (run.source === 'measured' && !run.obstacle && !run.risk) return this.hardware;
    return isProgram(run) ? this.programs : this.simulators;
  }

  private ticketsOf(learner: string): Ticket[] {
    return [...this.tickets.values()].filter((ticket) => ticket.learner === learner);
  }

  private checkRoomFor(learner: string, queue: Queue): void {
    const own = this.ticketsOf(learner);
    if (this.inClass && own.some(({ queued }) => queued.queue === queue))
      throw new InputError('too-many-runs', 'You already have a run under way. Wait for it, or cancel it.');
    if (own.length >= MAX_UNFINISHED_RUNS)
      throw new InputError(
        'too-many-runs',
        `${MAX_UNFINISHED_RUNS} runs are already waiting. Try again when some have finished.`,
      );
  }

  /** A measurement must be made after it was asked for, so only a simulation can be joined once it has started. */
  private equalRunIn(queue: Queue, shareKey?: string): QueuedRun | undefined {
    if (!shareKey) return undefined;
    const joinable = queue === this.hardware ? queue.waiting : queue.entries;
    return joinable.find((queued) => queued.shareKey === shareKey && !queued.controller.signal.aborted);
  }

  /** Stores a failure first, so that it stands as the result if the server dies before there is a real one. */
  private reserve(learner: string, run: AnyPlannedRun, step?: LessonStep): string {
    return this.keep(learner, described(unfinished(run, INTERRUPTED), run), step);
  }

  private enqueue(run: AnyPlannedRun, where: 'first' | 'last', shareKey?: string): QueuedRun {
    const queued: QueuedRun = {
      id: randomUUID(),
      shareKey,
      run,
      queue: this.queueFor(run),
      state: 'queued',
      tickets: new Set(),
      events: [],
      controller: new AbortController(),
    };
    queued.queue.add(queued, where);
    return queued;
  }

  private issueTicket(id: string, learner: string, queued: QueuedRun): void {
    const ticket: Ticket = { id, learner, queued, listeners: new Set() };
    queued.tickets.add(ticket);
    this.tickets.set(id, ticket);
  }

  private async carryOut(queued: QueuedRun): Promise<void> {
    const { run, shareKey, tickets, controller } = queued;
    function emit(event: RunEvent): void {
      queued.events.push(event);
      tellHolders(queued, event);
    }
    function onStart(): void {
      queued.state = 'running';
      emit({ type: 'state', state: 'running' });
    }

    const result = await this.runner
      .run(run, { emit, onStart, signal: controller.signal })
      .catch((error: unknown) => unfinished(run, { status: 'failed', reason: messageOf(error) }));
    if (shareKey && run.source === 'simulated' && repeats(result)) this.simulated.set(shareKey, result);
    const shared = tickets.size > 1 && result.source === 'measured';
    this.finish(queued, shared ? { ...result, sharedBy: tickets.size } : result);
  }

  private finish(queued: QueuedRun, result: Result): void {
    if (queued.onResult) queued.onResult(result);
    else this.settle([...queued.tickets], described(result, queued.run));
  }

  /** Stores the result for these tickets, and tells their pages. */
  private settle(tickets: Ticket[], result: Result): void {
    const ids = tickets.map(({ id }) => id);
    try {
      this.store.finish(ids, result);
    } catch (error) {
      console.error(`A result could not be saved: ${messageOf(error)}`);
      for (const { id, learner } of tickets) this.unsaved.set(id, { learner, result });
    }
    for (const ticket of tickets) {
      this.tickets.delete(ticket.id);
      ticket.queued.tickets.delete(ticket);
      for (const listener of ticket.listeners) listener({ type: 'done', result });
    }
  }
}
