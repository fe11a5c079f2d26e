import { at } from '../basics/lists';
import { gate } from '../kernels/gate';
import { ONE_THREAD } from '../kernels/grids';
import { subrange, WORD } from '../runtime/memory';
import type { GpuEvent, Memory, Stream } from '../runtime/runtime';
import type { Lab } from './lab';

const GATE_DEADLINE_NS = 100e6;
const GATE_ATTEMPTS = 5;

export interface TimedCalls {
  stream: Stream;
  /** Behind a gate it may only launch kernels and queue pinned or device copies: anything else can block. */
  enqueue(): void;
}

interface StreamTimer {
  start: GpuEvent;
  end: GpuEvent;
  flag: Memory;
  expired: Memory;
}

/** Times queued work by the GPU's own clock. Jobs on several streams run together, and each gets its time. */
export class GpuTimer {
  private readonly stations = new Map<number, StreamTimer>();
  private ticket = 0;

  constructor(private readonly lab: Lab) {}

  /** Microseconds between two events. Where the GPU is quicker than the CPU, its idle gaps are in there. */
  async ungated(jobs: TimedCalls[]): Promise<number[]> {
    for (const job of jobs) this.bracket(job);
    return this.collect(jobs);
  }

  /** The same, with all work queued before any starts. Run the jobs once first: a first launch can block. */
  async gated(jobs: TimedCalls[]): Promise<number[]> {
    const { runtime, trace } = this.lab;
    const stations = jobs.map(({ stream }) => this.station(stream));
    for (let attempt = 0; attempt < GATE_ATTEMPTS; attempt++) {
      const ticket = ++this.ticket;
      try {
        jobs.forEach(({ stream }, index) => this.shut(at(stations, index), stream, ticket));
        for (const job of jobs) this.bracket(job);
      } finally {
        trace.note('The CPU writes the flag, and the gate opens');
        for (const { flag } of stations) runtime.host.signal(flag, ticket);
      }
      const times = await this.collect(jobs);
      if (stations.every(({ expired }) => runtime.host.read(expired)[0] === 0)) return times;
    }
    throw new Error(
      `The timing gate expired ${GATE_ATTEMPTS} times in a row: the CPU could not queue the work in 100 ms. ` +
        'A profiler, or a very busy machine, does this.',
    );
  }

  private shut(
    { flag, expired }: StreamTimer,
    stream: Stream,
    ticket: number,
    deadlineNs = GATE_DEADLINE_NS,
  ): void {
    const args = { flag, ticket, deadlineNs, expired };
    this.lab.runtime.launchKernel(gate, ONE_THREAD, args, stream);
  }

  private bracket(job: TimedCalls): void {
    const { start, end } = this.station(job.stream);
    this.lab.runtime.eventRecord(start, job.stream);
    job.enqueue();
    this.lab.runtime.eventRecord(end, job.stream);
  }

  private async collect(jobs: TimedCalls[]): Promise<number[]> {
    const { runtime } = this.lab;
    for (const { stream } of jobs) await runtime.streamSynchronize(stream);
    return jobs.map(({ stream }) =>
      runtime.eventElapsedTime(this.station(stream).start, this.station(stream).end),
    );
  }

  private station(stream: Stream): StreamTimer {
    const known = this.stations.get(stream.id);
    if (known) return known;
    const { runtime } = this.lab;
    const words = this.lab.allocate('flags', 'pinned', 2 * WORD, stream.device);
    const station = {
      start: runtime.eventCreate(stream.device),
      end: runtime.eventCreate(stream.device),
      flag: subrange(words, 0, WORD),
      expired: subrange(words, WORD, WORD),
    };
    runtime.host.fill(words, 0);
    // A gate that holds nothing, so that its code is loaded now: loading it beside a shut one could deadlock.
    this.shut(station, stream, 0, 0);
    this.stations.set(stream.id, station);
    return station;
  }
}
