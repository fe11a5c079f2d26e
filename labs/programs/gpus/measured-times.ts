// Times a program's operations on real GPUs for the timeline, with an event before and after each.
import { range } from '../../basics/lists';
import type { ProgramRuntime } from '../../runtime/program-runtime';
import type { GpuEvent } from '../../runtime/runtime';
import type { Device, Operation, ProgramStream } from '../races/operation';
import type { Entry, Timeline } from './timeline';

/** An event is slow to make, and slow in its first use, so this many are made ready on each device. */
const READY_EVENTS = 1024;

interface DeviceEvents {
  /** An event, and when it happened on the host's clock. */
  anchor: GpuEvent;
  time: number;
  ready: GpuEvent[];
}

export class MeasuredTimes {
  private readonly events = new Map<Device, DeviceEvents>();

  constructor(
    private readonly runtime: ProgramRuntime,
    private readonly timeline: Timeline,
    private readonly now: () => number,
  ) {}

  /** It takes milliseconds, and so is best done before the program can be timing anything on this device. */
  prepare(device: Device): DeviceEvents {
    const known = this.events.get(device);
    if (known) return known;
    const { runtime } = this;
    const stream = runtime.streamCreate(device.ordinal);
    const ready = range(READY_EVENTS).map(() => runtime.eventCreate(device.ordinal));
    const anchor = runtime.eventCreate(device.ordinal);
    for (const event of [...ready, anchor]) runtime.eventRecord(event, stream);
    runtime.eventWait(anchor);
    const events = { anchor, time: this.now(), ready };
    this.events.set(device, events);
    return events;
  }

  record({ device, handle }: ProgramStream, spare?: GpuEvent): GpuEvent {
    const event = spare ?? this.newEvent(device);
    this.runtime.eventRecord(event, handle);
    return event;
  }

  /** Once the timeline is full, it only enqueues. */
  timed(
    { stream, at }: Operation,
    { kind, label, transfer }: Pick<Entry, 'kind' | 'label' | 'transfer'>,
    enqueue: () => void,
  ): void {
    const { anchor, time } = this.prepare(stream.device);
    const before = this.timeline.isFull ? undefined : this.record(stream);
    enqueue();
    const after = before && this.record(stream);
    const timeOf = (event: GpuEvent) => time + this.runtime.eventElapsedTime(anchor, event);
    const times = () => before && after && { start: timeOf(before), end: timeOf(after) };
    this.timeline.add(() => ({ lane: stream.lane, label, kind, transfer, at, times }));
  }

  private newEvent(device: Device): GpuEvent {
    return this.prepare(device).ready.pop() ?? this.runtime.eventCreate(device.ordinal);
  }
}
