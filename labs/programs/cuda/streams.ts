// A program's streams, and the order that CUDA gives to what is queued in them. An operation is carried out as soon as
// it is queued, unless it comes after a simulated kernel that is waiting for a flag.
import { sum } from '../../basics/statistics';
import type { GpuEvent } from '../../runtime/runtime';
import { LIMITS } from '../definition/limits';
import { Fatal } from '../definition/problems';
import type { Location } from '../definition/program';
import type { Gpus, Surroundings, WaitingKernel } from '../gpus/gpus';
import { isAfter, join, type Device, type Operation, type ProgramStream } from '../races/operation';
import { formatCount, tooMuchWork } from '../sandbox/work-limits';

/** A blocking stream takes turns with its device's default stream. */
export type StreamKind = 'default' | 'blocking' | 'non-blocking';

type Work = (operation: Queued) => WaitingKernel | void;

export interface Queued extends Operation {
  done: boolean;
  /** For the record of an event, once it is done. */
  event?: GpuEvent;
}

interface Unfinished {
  operation: Queued;
  work: Work;
  /** The record in another stream that it waits for. */
  awaits?: Queued;
  kernel?: WaitingKernel;
}

export interface Stream extends ProgramStream {
  kind: StreamKind;
  destroyed: boolean;
  backlog: Unfinished[];
  last?: Queued;
  lastDone?: Queued;
  lastWaitedFor?: Queued;
  /** The last that the program itself queued, and for each other stream the last such that this one has waited for. */
  lastOwn?: Queued;
  followed: Map<Stream, Queued>;
  spareEvent?: GpuEvent;
}

export class Streams {
  readonly all: Stream[] = [];
  private readonly heldUp = new Set<Stream>();
  private operationsDone = 0;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly gpus: Gpus,
  ) {}

  create(device: Device, kind: StreamKind, at?: Location): Stream {
    const own = this.of(device).filter((stream) => stream.kind !== 'default');
    const reusable =
      kind === 'default' ? undefined : own.find((stream) => stream.destroyed && this.hostIsAfter(stream));
    if (reusable) return Object.assign(reusable, { kind, destroyed: false });
    if (this.all.length >= LIMITS.streams)
      throw tooMuchWork(
        `The program has more than the limit of ${formatCount(LIMITS.streams)} streams. Use a few again and again.`,
        at,
      );

    const number = own.length + 1;
    const stream: Stream = {
      index: this.all.length,
      name:
        kind === 'default' ? `the default stream of ${device.name}` : `stream ${number} of ${device.name}`,
      lane: kind === 'default' ? `${device.name} default` : `${device.name} stream ${number}`,
      device,
      handle: this.gpus.runtime.streamCreate(device.ordinal),
      kind,
      destroyed: false,
      backlog: [],
      followed: new Map(),
    };
    this.all.push(stream);
    this.surroundings.hostClock.push(0);
    return stream;
  }

  of(device: Device): Stream[] {
    return this.all.filter((stream) => stream.device === device);
  }

  defaultOf(device: Device): Stream {
    return (
      this.all.find((stream) => stream.device === device && stream.kind === 'default') ??
      this.create(device, 'default')
    );
  }

  enqueue(
    stream: Stream,
    description: string,
    at: Location | undefined,
    work: Work,
    awaits?: Queued,
  ): Queued {
    this.surroundings.limits.countOperation(at);
    this.takeTurns(stream);
    stream.lastOwn = this.push(stream, { description, at }, work, awaits);
    return stream.lastOwn;
  }

  record(stream: Stream, at?: Location, spare?: GpuEvent): Queued {
    return this.enqueue(stream, 'the event', at, this.recording(spare));
  }

  waitForRecord(stream: Stream, record: Queued, at?: Location): void {
    this.enqueue(stream, 'the wait', at, this.waitingFor(record), record);
  }

  /** All that is queued in `stream` from now on comes after all that is in `other`. */
  order(stream: Stream, other: Stream): void {
    if (stream === other) return;
    this.takeTurns(other);
    this.takeTurns(stream);
    this.follow(stream, other, other.last);
    stream.lastOwn = stream.last;
  }

  /** Has a stream wait for those that the rule of the default stream puts before it. */
  takeTurns(stream: Stream): void {
    if (stream.kind === 'non-blocking') return;
    const before = stream.kind === 'default' ? 'blocking' : 'default';
    for (const other of this.all) {
      if (other.device === stream.device && other.kind === before) this.follow(stream, other, other.lastOwn);
    }
  }

  hostIsAfter({ last }: Stream): boolean {
    return !last || isAfter(this.surroundings.hostClock, last);
  }

  /** Lets kernels that wait for flags go on, and carries out what they held up. Gives whether anything changed. */
  advance(): boolean {
    if (this.heldUp.size === 0) return false;
    const before = this.changes();
    let doneBefore;
    do {
      doneBefore = this.operationsDone;
      for (const stream of [...this.heldUp]) this.drain(stream);
    } while (this.operationsDone > doneBefore);
    return this.changes() !== before;
  }

  /** The host can do nothing more until this operation has been carried out. */
  carryOut(operation: Queued): void {
    while (!operation.done) {
      if (this.advance()) continue;
      const deadlocks = this.waitingKernels().map((kernel) => kernel.deadlock());
      if (deadlocks[0] && deadlocks.every(Boolean)) throw new Fatal(deadlocks[0]);
    }
  }

  private follow(stream: Stream, other: Stream, latest?: Queued): void {
    if (!latest || stream.followed.get(other) === latest || isAfter(this.surroundings.hostClock, latest))
      return;
    stream.followed.set(other, latest);
    const record = this.push(other, { description: 'the event' }, this.recording(other.spareEvent));
    other.spareEvent = record.event;
    this.push(stream, { description: 'the wait' }, this.waitingFor(record), record);
  }

  private recording(spare?: GpuEvent): Work {
    return (operation) => {
      operation.event = this.gpus.record(operation.stream, spare);
    };
  }

  private waitingFor(record: Queued): Work {
    return ({ stream }) => {
      if (record.event) this.gpus.runtime.streamWaitEvent(stream.handle, record.event);
    };
  }

  private push(
    stream: Stream,
    { description, at }: Pick<Operation, 'description' | 'at'>,
    work: Work,
    awaits?: Queued,
  ): Queued {
    const tick = (stream.last?.tick ?? 0) + 1;
    const operation = {
      description,
      at,
      stream,
      tick,
      clock: this.surroundings.hostClock.with(stream.index, tick),
      done: false,
      event: undefined,
    };
    const othersWait = this.heldUp.size > 0;
    stream.last = operation;
    stream.backlog.push({ operation, work, awaits });
    if (stream.backlog.length === 1) this.drain(stream);
    if (othersWait) this.advance();
    return operation;
  }

  private drain(stream: Stream): void {
    for (let next = stream.backlog[0]; next; next = stream.backlog[0]) {
      let finished = true;
      try {
        finished = this.attempt(stream, next);
      } finally {
        // An operation that the runtime refuses is over too.
        if (finished) this.retire(stream, next.operation);
      }
      if (!finished) break;
    }
    if (stream.backlog.length > 0) this.heldUp.add(stream);
  }

  private attempt(stream: Stream, unfinished: Unfinished): boolean {
    const { operation, work, awaits, kernel } = unfinished;
    if (kernel) return kernel.resume();
    if (awaits && !awaits.done) return false;
    join(operation.clock, stream.lastDone?.clock ?? []);
    join(operation.clock, awaits?.clock ?? []);
    unfinished.kernel = work(operation) ?? undefined;
    return !unfinished.kernel;
  }

  private retire(stream: Stream, operation: Queued): void {
    operation.done = true;
    stream.lastDone = operation;
    stream.backlog.shift();
    this.operationsDone++;
    if (stream.backlog.length === 0) this.heldUp.delete(stream);
  }

  private waitingKernels(): WaitingKernel[] {
    return [...this.heldUp].flatMap(({ backlog }) => backlog[0]?.kernel ?? []);
  }

  private changes(): string {
    return `${this.operationsDone} ${sum(this.waitingKernels().map(({ changes }) => changes))}`;
  }
}
