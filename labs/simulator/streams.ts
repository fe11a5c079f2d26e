// Simulated streams and events, and the CPU time that each call takes.
import { cudaError } from '../runtime/cuda-error';
import { Handles } from '../runtime/handles';
import { waitExpired, type GpuEvent, type Stream } from '../runtime/runtime';
import { CALL, GPU, NOISE } from './constants';
import { RaceDetector, type MemoryAccess, type VectorClock } from './race-detector';
import { OperationQueue, Scheduler, type Operation } from './scheduler';

/** Recording an event again makes a new record, and earlier waits keep the old one. */
interface EventRecord {
  clock: VectorClock;
  /** Absent until the stream reaches the event. */
  time?: number;
}

/** The call by which the CPU queues an operation. */
interface Call {
  /** Microseconds that the call takes. */
  cpuTime: number;
  /** The buffers that the operation uses, and how the report of a race on them calls it. */
  accesses?: MemoryAccess[];
  description?: string;
}

export class Streams {
  readonly scheduler = new Scheduler();
  readonly races = new RaceDetector();
  private readonly queues = new Handles<OperationQueue>('stream', 'INVALID_HANDLE');
  private readonly events = new Handles<{ latest?: EventRecord }>('event', 'INVALID_HANDLE');

  constructor(private readonly random: () => number) {}

  create(device: number): Stream {
    return { device, id: this.queues.add(new OperationQueue()) };
  }

  createEvent(device: number): GpuEvent {
    return { device, id: this.events.add({}) };
  }

  submit(stream: Stream, operation: Operation, { cpuTime, accesses = [], description = '' }: Call): void {
    const queue = this.queues.get(stream);
    this.races.enqueue(stream.id, description, accesses);
    this.spendCpuTime(cpuTime);
    this.scheduler.submit(queue, operation, this.scheduler.now + GPU.submit);
  }

  /** Lets time pass until the stream is idle. Unlike `synchronize`, it orders nothing after the stream. */
  runUntilIdle(stream: Stream, deadlineMs: number): void {
    const queue = this.queues.get(stream);
    const finished = this.scheduler.runUntil(() => queue.idle, this.scheduler.now + deadlineMs * 1000);
    if (!finished) throw waitExpired(stream, deadlineMs);
  }

  isIdle(stream: Stream): boolean {
    return this.queues.get(stream).idle;
  }

  /** An event that was never recorded counts as reached. */
  hasReached(event: GpuEvent): boolean {
    const record = this.events.get(event).latest;
    return !record || record.time !== undefined;
  }

  synchronize(stream: Stream, deadlineMs: number): void {
    this.runUntilIdle(stream, deadlineMs);
    this.races.cpuWaitedFor(stream.id);
    this.spendCpuTime(CALL.wake);
  }

  waitForEvent(stream: Stream, event: GpuEvent): void {
    const record = this.events.get(event).latest;
    if (!record) return;
    const wait = { delay: 0, ready: () => record.time !== undefined, finish: () => undefined };
    this.submit(stream, wait, { cpuTime: CALL.event });
    this.races.orderAfter(stream.id, record.clock);
  }

  recordEvent(event: GpuEvent, stream: Stream): void {
    if (event.device !== stream.device)
      throw cudaError('INVALID_HANDLE', 'The event and the stream are on different GPUs');
    const record: EventRecord = { clock: this.races.snapshot(stream.id) };
    this.events.get(event).latest = record;
    const finish = () => {
      record.time = this.scheduler.now;
    };
    this.submit(stream, { delay: GPU.event, finish }, { cpuTime: CALL.event });
  }

  elapsedTime(start: GpuEvent, end: GpuEvent): number {
    const first = this.events.get(start).latest;
    const second = this.events.get(end).latest;
    if (!first || !second) throw cudaError('INVALID_HANDLE', 'An event was never recorded');
    if (start.device !== end.device) throw cudaError('INVALID_HANDLE', 'The events are on different GPUs');
    if (first.time === undefined || second.time === undefined)
      throw cudaError('NOT_READY', 'An event is still pending');
    return second.time - first.time;
  }

  spendCpuTime(microseconds: number): void {
    this.scheduler.runFor(microseconds * (1 + NOISE.cpu * this.random()));
  }

  destroyAll(): void {
    this.queues.takeAll();
    this.events.takeAll();
  }
}
