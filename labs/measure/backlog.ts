// The work that is queued and not yet waited for. When a wait passes its deadline, this tells a GPU that has hung from
// one that was given too much to do. Nothing is worked out before then, since the calls may be inside a timer.
import { Hung, TooMuchWork } from '../basics/errors';
import { sum } from '../basics/statistics';
import { gpuId, type Topology } from '../machine/topology';
import { bindArguments, type Arguments, type Cost, type Kernel, type Signature } from '../runtime/kernel';
import type { Memory } from '../runtime/memory';
import { WAIT_DEADLINE_MS, waitExpired, type Runtime, type Stream } from '../runtime/runtime';

/** How many times slower than its rating work can go on a machine that is only throttled or busy. */
const SLOWEST = { arithmetic: 20, traffic: 4 };
/** GB/s, for a link or a memory whose rating is unknown. */
const UNKNOWN_RATE = 2;

type Queued = { kernel: Kernel; args: Arguments<Signature> } | { source: Memory; destination: Memory };

/** What the backlog needs to know of the run's devices. */
interface Devices {
  readonly topology: Topology;
  gpuOf(device: number): number;
  nameOf(device: number): string;
  card(device: number): { memoryBandwidth?: number };
  partHolding(memory: Memory): string;
  ratedMicroseconds(device: number, cost: Cost): number;
}

export class Backlog {
  private readonly queues = new Map<number, { device: number; work: Queued[] }>();

  constructor(private readonly context: Devices) {}

  /** Gives a runtime that passes each call on, and notes the kernels and copies. */
  watch(runtime: Runtime): Runtime {
    const watched: Partial<Runtime> = {
      launchKernel: (kernel, grid, args, stream) => {
        this.add(stream, { kernel, args });
        runtime.launchKernel(kernel, grid, args, stream);
      },
      memcpyAsync: (destination, source, stream) => {
        this.add(stream, { source, destination });
        runtime.memcpyAsync(destination, source, stream);
      },
      memcpyPeerAsync: (destination, source, stream) => {
        this.add(stream, { source, destination });
        runtime.memcpyPeerAsync(destination, source, stream);
      },
      streamSynchronize: async (stream, deadlineMs = WAIT_DEADLINE_MS) => {
        try {
          await runtime.streamSynchronize(stream, deadlineMs);
        } catch (error) {
          throw error instanceof Hung ? this.explainExpiredWait(stream, deadlineMs) : error;
        }
        this.queues.delete(stream.id);
      },
    };
    return Object.assign(Object.create(runtime) as Runtime, watched);
  }

  private add({ id, device }: Stream, queued: Queued): void {
    const queue = this.queues.get(id);
    if (queue) queue.work.push(queued);
    else this.queues.set(id, { device, work: [queued] });
  }

  private explainExpiredWait(stream: Stream, deadlineMs: number): Error {
    const name = this.context.nameOf(stream.device);
    if (this.longestMicroseconds() < deadlineMs * 1000) return waitExpired(stream, deadlineMs, name);
    return new TooMuchWork(
      `These settings give ${name} more work than it finished in the ${deadlineMs / 1000} s that the lab waits.`,
    );
  }

  /** The longest that all of it could take with nothing stuck. Devices compute side by side, but may share one link. */
  private longestMicroseconds(): number {
    const queues = [...this.queues.values()];
    const arithmetic = queues.map(({ device, work }) =>
      sum(work.map((queued) => this.arithmeticTime(device, queued))),
    );
    const traffic = queues.map(({ device, work }) =>
      sum(work.map((queued) => this.trafficTime(device, queued))),
    );
    return SLOWEST.arithmetic * Math.max(0, ...arithmetic) + SLOWEST.traffic * sum(traffic);
  }

  private arithmeticTime(device: number, queued: Queued): number {
    return 'kernel' in queued ? this.context.ratedMicroseconds(device, queued.kernel.cost(queued.args)) : 0;
  }

  private trafficTime(device: number, queued: Queued): number {
    const { context } = this;
    if ('source' in queued) {
      const { source, destination } = queued;
      return this.timeBetween(
        context.partHolding(source),
        context.partHolding(destination),
        source.bytes,
        device,
      );
    }
    const here = gpuId(context.gpuOf(device));
    const buffers = bindArguments(queued.kernel, queued.args).filter((argument) => 'memory' in argument);
    return sum(
      buffers.map(({ memory }) => this.timeBetween(context.partHolding(memory), here, memory.bytes, device)),
    );
  }

  private timeBetween(from: string, to: string, bytes: number, device: number): number {
    const { context } = this;
    const rate =
      from === to ? context.card(device).memoryBandwidth : context.topology.route(from, to).ceiling;
    return bytes / (rate ?? UNKNOWN_RATE) / 1000;
  }
}
