// Records what figures need: timelines, pages and sensors. That takes time, so it never happens inside a sample.
import { formatQuantity } from '../basics/units';
import type { PageHistory, Span, Timeline } from '../result/result';
import type { GpuEvent, Memory, Stream } from '../runtime/runtime';
import type { Lab } from './lab';

/** A traced pass that takes this many times the usual time says so. */
const SLOWED = 1.25;

type SpanInfo = Omit<Span, 'start' | 'end'>;

export class Recorder {
  private pending?: (SpanInfo & { start: GpuEvent; end: GpuEvent })[];
  private history?: { memory: Memory; steps: PageHistory['steps'] };

  private firstReading?: number;

  constructor(private readonly lab: Lab) {}

  /** Queues work, and while a timeline is being taken puts an event on each side of it. */
  span(stream: Stream, info: SpanInfo, enqueue: () => void): void {
    if (!this.pending) return enqueue();
    const start = this.recordEvent(stream);
    enqueue();
    this.pending.push({ ...info, start, end: this.recordEvent(stream) });
  }

  /** Queues a copy, which a timeline shows with its route and size. */
  copy(stream: Stream, lane: string, label: string, destination: Memory, source: Memory): void {
    const { lab } = this;
    const betweenGpus = source.kind === 'device' && destination.kind === 'device';
    const enqueue = () =>
      lab.runtime[betweenGpus ? 'memcpyPeerAsync' : 'memcpyAsync'](destination, source, stream);
    if (!this.pending) return enqueue();
    const gpuOf = ({ device = 0 }: Memory) => lab.gpuOf(device);
    const route =
      betweenGpus && gpuOf(source) !== gpuOf(destination)
        ? lab.topology.peerRoute(gpuOf(source), gpuOf(destination))
        : { from: lab.partHolding(source), to: lab.partHolding(destination) };
    this.span(stream, { lane, label, kind: 'copy', bytes: source.bytes, route }, enqueue);
  }

  /**
   * No two GPUs share a clock, so each gets an origin, and those are lined up by the CPU's.
   * `usual` is the microseconds that the work takes untraced.
   */
  async timeline(
    title: string,
    streams: Stream[],
    work: () => Promise<void>,
    usual = Infinity,
  ): Promise<Timeline> {
    const { runtime, trace, notebook } = this.lab;
    const pending: NonNullable<Recorder['pending']> = (this.pending = []);
    const origins = new Map<number, { event: GpuEvent; time: number }>();
    await trace.whilePaused(async () => {
      for (const stream of streams) {
        const event = this.recordEvent(stream);
        await runtime.streamSynchronize(stream);
        origins.set(stream.device, { event, time: runtime.host.now() });
      }
      await work();
    });
    this.pending = undefined;

    const timeOf = (event: GpuEvent) => {
      const origin = origins.get(event.device) ?? { event, time: 0 };
      return origin.time + runtime.eventElapsedTime(origin.event, event);
    };
    const spans = await trace.whilePaused(() =>
      pending.map((span) => ({ ...span, start: timeOf(span.start), end: timeOf(span.end) })),
    );
    const first = Math.min(...spans.map(({ start }) => start));
    const since = (time: number) => Number((time - first).toFixed(1));
    const slowed = Math.max(...spans.map(({ end }) => since(end))) > SLOWED * usual;
    const timeline = {
      title: slowed
        ? `${title}, slowed by tracing: untraced it takes ${formatQuantity({ value: usual, unit: 'us' })}`
        : title,
      spans: spans.map((span) => ({ ...span, start: since(span.start), end: since(span.end) })),
    };
    (notebook.timelines ??= []).push(timeline);
    return timeline;
  }

  /** One step of work on managed memory. While its pages are being followed, notes where the step left them. */
  async pageStep(label: string, work: () => Promise<void> | void): Promise<void> {
    const { runtime } = this.lab;
    const start = runtime.host.now();
    await work();
    const residence = this.history && runtime.residence(this.history.memory);
    if (residence) this.history?.steps.push({ label, microseconds: runtime.host.now() - start, residence });
  }

  /** Does the work in any case, and notes nothing where the runtime cannot tell where pages are. */
  async followPages(title: string, memory: Memory, work: () => Promise<unknown>): Promise<void> {
    const { steps } = (this.history = { memory, steps: [] as PageHistory['steps'] });
    await this.pageStep('At the start', () => undefined);
    await work();
    this.history = undefined;
    if (steps.length > 0) (this.lab.notebook.pages ??= []).push({ title, bytes: memory.bytes, steps });
  }

  /** Called straight after some work, while the GPUs still run at their working clocks. */
  readSensors(gpus: number[]): void {
    const { runtime, notebook } = this.lab;
    const now = runtime.host.now();
    const time = Math.round(now - (this.firstReading ??= now));
    (notebook.sensors ??= []).push(...gpus.map((gpu) => ({ gpu, time, ...runtime.sensors(gpu) })));
  }

  private recordEvent(stream: Stream): GpuEvent {
    const event = this.lab.runtime.eventCreate(stream.device);
    this.lab.runtime.eventRecord(event, stream);
    return event;
  }
}
