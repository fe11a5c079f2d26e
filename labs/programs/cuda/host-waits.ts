// The host's waits. After each, all that was waited for comes before whatever the host does next.
import type { Gpus } from '../gpus/gpus';
import { join, type Clock, type Device } from '../races/operation';
import type { CallErrors } from './call-errors';
import type { Queued, Stream, Streams } from './streams';

export class HostWaits {
  constructor(
    private readonly hostClock: Clock,
    private readonly gpus: Gpus,
    private readonly streams: Streams,
    private readonly errors: CallErrors,
  ) {}

  forStream(stream: Stream): void {
    this.streams.takeTurns(stream);
    this.drain(stream);
    this.waited();
  }

  forDevices(devices: Device[]): void {
    for (const stream of devices.flatMap((device) => this.streams.of(device))) this.drain(stream);
    this.waited();
  }

  forRecord(record: Queued): void {
    this.streams.carryOut(record);
    if (record.event) this.gpus.runtime.eventWait(record.event);
    join(this.hostClock, record.clock);
    this.waited();
  }

  /** An answer of yes is as good as a wait. */
  isIdle(stream: Stream): boolean {
    this.streams.takeTurns(stream);
    this.streams.advance();
    const idle = this.gpus.runtime.streamQuery(stream.handle) && stream.backlog.length === 0;
    if (idle) this.forStream(stream);
    return idle;
  }

  hasReached(record: Queued): boolean {
    this.streams.advance();
    const reached = record.event !== undefined && this.gpus.runtime.eventQuery(record.event);
    if (reached) this.forRecord(record);
    return reached;
  }

  private drain(stream: Stream): void {
    const { last } = stream;
    if (!last || last === stream.lastWaitedFor) return;
    this.streams.carryOut(last);
    this.gpus.runtime.streamWait(stream.handle);
    stream.lastWaitedFor = last;
    join(this.hostClock, last.clock);
  }

  private waited(): void {
    const { gpus, errors } = this;
    gpus.hostWaited();
    if (gpus.fault) errors.makeSticky(gpus.fault);
    errors.throwIfSticky();
  }
}
