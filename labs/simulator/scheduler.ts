// The virtual clock, in microseconds. Each queue runs its tasks in order; running tasks share the hardware.
import { at } from '../basics/lists';
import { fairRates, type Demand } from './sharing';

export interface Flow extends Demand {
  bytes: number;
}

export interface Operation {
  ready?(): boolean;
  /** Held from start to end, so tasks that name the same engine take turns. */
  engine?: string;
  /** Passes before any byte moves. */
  delay: number;
  flows?: Flow[];
  /** Ends the delay early. */
  interruptedBy?(): boolean;
  finish(): void;
}

interface Running {
  task: Operation;
  flowsStart: number;
  flows: (Flow & { rate: number })[];
  flowing: boolean;
}

export class OperationQueue {
  /** `arrives` is when the GPU first hears of a task. */
  readonly waiting: { task: Operation; arrives: number }[] = [];
  running?: Running;

  get idle(): boolean {
    return !this.running && this.waiting.length === 0;
  }
}

export class Scheduler {
  now = 0;
  private readonly busy = new Set<OperationQueue>();
  private readonly heldEngines = new Set<string>();
  private ratesStale = false;

  submit(queue: OperationQueue, task: Operation, arrives: number): void {
    queue.waiting.push({ task, arrives });
    this.busy.add(queue);
  }

  /** Lets time pass, as it does while the CPU is busy. */
  pass(microseconds: number): void {
    const end = this.now + microseconds;
    if (!this.runUntil(() => false, end)) this.step(end);
  }

  /** Gives false, with the clock short of `deadline`, as soon as it is clear that `done` won't hold by then. */
  runUntil(done: () => boolean, deadline: number): boolean {
    for (;;) {
      this.settle();
      if (done()) return true;
      const next = this.nextMoment();
      if (next > deadline) return false;
      this.step(next);
    }
  }

  private activeFlows() {
    const flows: Running['flows'] = [];
    for (const { running } of this.busy) if (running?.flowing) flows.push(...running.flows);
    return flows;
  }

  private settle(): void {
    let changed = true;
    while (changed) {
      changed = false;
      // Copied and reordered as tasks end, so that queues which want one engine take turns at it.
      for (const queue of [...this.busy]) changed = this.advance(queue) || changed;
    }
    if (!this.ratesStale) return;
    const flows = this.activeFlows();
    fairRates(flows).forEach((rate, index) => (at(flows, index).rate = rate));
    this.ratesStale = false;
  }

  private advance(queue: OperationQueue): boolean {
    const { running } = queue;
    if (!running) return this.start(queue);
    if (!running.flowing) {
      if (this.now < running.flowsStart && !running.task.interruptedBy?.()) return false;
      running.flowing = true;
      this.ratesStale ||= running.flows.length > 0;
    }
    if (running.flows.length > 0) return false;
    if (running.task.engine) this.heldEngines.delete(running.task.engine);
    queue.running = undefined;
    this.busy.delete(queue);
    if (!queue.idle) this.busy.add(queue);
    running.task.finish();
    return true;
  }

  private start(queue: OperationQueue): boolean {
    const next = queue.waiting[0];
    if (!next || next.arrives > this.now) return false;
    const { task } = next;
    if (task.ready?.() === false) return false;
    if (task.engine && this.heldEngines.has(task.engine)) return false;
    if (task.engine) this.heldEngines.add(task.engine);
    queue.waiting.shift();
    const flows = (task.flows ?? []).map(({ bytes, uses, limit }) => ({ bytes, uses, limit, rate: 0 }));
    queue.running = { task, flowsStart: this.now + task.delay, flows, flowing: false };
    return true;
  }

  private nextMoment(): number {
    let next = Infinity;
    for (const { running, waiting } of this.busy) {
      const arrives = waiting[0]?.arrives ?? 0;
      if (!running) next = arrives > this.now ? Math.min(next, arrives) : next;
      else if (!running.flowing) next = Math.min(next, running.flowsStart);
      else for (const { bytes, rate } of running.flows) next = Math.min(next, this.now + bytes / rate);
    }
    return next;
  }

  private step(to: number): void {
    for (const { running } of this.busy) {
      if (!running?.flowing) continue;
      // The test repeats nextMoment's own sum, so that rounding cannot leave a sliver behind.
      const left = running.flows.filter(({ bytes, rate }) => this.now + bytes / rate > to);
      for (const flow of left) flow.bytes -= flow.rate * (to - this.now);
      this.ratesStale ||= left.length < running.flows.length;
      running.flows = left;
    }
    this.now = to;
  }
}
