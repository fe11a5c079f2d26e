// Simulated streams and events, and the CPU time that each call takes.
import { cudaError } from '../runtime/cuda-error';
import { Handles } from '../runtime/handles';
import { waitExpired, type GpuEvent, type Stream } from '../runtime/runtime';
import { CALL, GPU, NOISE } from './constants';
import { RaceDetector, type MemoryAccess, type VectorClock } from './race-detector';
import { OperationQueue, Scheduler, type Operation } from './scheduler';

/** One recording of an event. Recording it again makes a new one, and earlier waits keep the old. */
interface Mark {
  clock: VectorClock;
  time?: number;
}

export class Streams {
  readonly scheduler = new Scheduler();
  readonly ordering = new RaceDetector();
  private readonly queues = new Handles<OperationQueue>('stream', 'INVALID_HANDLE');
  private readonly events = new Handles<{ latest?: Mark }>('event', 'INVALID_HANDLE');

  constructor(private readonly random: () => number) {}

  create(device: number): Stream {
    return { device, id: this.queues.add(new OperationQueue()) };
  }

  createEvent(device: number): GpuEvent {
    return { device, id: this.events.add({}) };
  }

  submit(
    stream: Stream,
    cost: number,
    work: Operation,
    what = 'an event',
    touches: MemoryAccess[] = [],
  ): void {
    const queue = this.queues.get(stream);
    this.ordering.enqueue(stream.id, what, touches);
    this.spend(cost);
    this.scheduler.submit(queue, work, this.scheduler.now + GPU.submit);
  }

  drain(stream: Stream, deadlineMs: number): void {
    const queue = this.queues.get(stream);
    if (!this.scheduler.runUntil(() => queue.idle, this.scheduler.now + deadlineMs * 1000)) {
      throw waitExpired(stream, deadlineMs);
    }
  }

  synchronize(stream: Stream, deadlineMs: number): void {
    this.drain(stream, deadlineMs);
    this.ordering.cpuWaitedFor(stream.id);
    this.spend(CALL.wake);
  }

  waitFor(stream: Stream, event: GpuEvent): void {
    const mark = this.events.get(event).latest;
    if (!mark) return;
    this.submit(stream, CALL.event, {
      delay: 0,
      ready: () => mark.time !== undefined,
      finish: () => undefined,
    });
    this.ordering.learn(stream.id, mark.clock);
  }

  record(event: GpuEvent, stream: Stream): void {
    if (event.device !== stream.device)
      throw cudaError('INVALID_HANDLE', 'The event and the stream are on different GPUs');
    const mark: Mark = { clock: this.ordering.snapshot(stream.id) };
    this.events.get(event).latest = mark;
    this.submit(stream, CALL.event, { delay: GPU.event, finish: () => (mark.time = this.scheduler.now) });
  }

  elapsed(start: GpuEvent, end: GpuEvent): number {
    const first = this.events.get(start).latest;
    const second = this.events.get(end).latest;
    if (!first || !second) throw cudaError('INVALID_HANDLE', 'An event was never recorded');
    if (start.device !== end.device) throw cudaError('INVALID_HANDLE', 'The events are on different GPUs');
    if (first.time === undefined || second.time === undefined)
      throw cudaError('NOT_READY', 'An event is still pending');
    return second.time - first.time;
  }

  spend(microseconds: number): void {
    this.scheduler.pass(microseconds * (1 + NOISE.cpu * this.random()));
  }

  destroyAll(): void {
    this.queues.takeAll();
    this.events.takeAll();
  }
}
