import { Unsupported } from '../basics/errors';
import { at, clamp } from '../basics/lists';
import { formatBytes } from '../basics/units';
import { allGpus, busAddressOf, MAX_SLICES } from '../machine/abilities';
import type { Machine } from '../machine/schema';
import { gpuId, nodeId, Topology } from '../machine/topology';
import type { Emit } from '../result/events';
import type { Notebook } from '../result/result';
import type { Phase } from '../runtime/phase';
import type { Grid, Memory, MemoryKind, Runtime } from '../runtime/runtime';
import { GpuTimer } from './gpu-timer';
import { Recorder } from './recorder';
import { Trace } from './trace';
import { Verifier } from './verifier';

/** The share of free memory that a run may take, on each GPU and on the host. */
const MEMORY_SHARE = 1 / 4;

const onHost = (kind: MemoryKind) => kind === 'pinned' || kind === 'pageable';

/** The bench that an experiment works at: a runtime, the machine's description, and the instruments. */
export class Lab {
  readonly trace = new Trace();
  readonly notebook: Notebook = { steps: this.trace.steps };
  readonly runtime: Runtime;
  readonly topology: Topology;
  readonly timer = new GpuTimer(this);
  readonly verifier = new Verifier(this);
  readonly recorder = new Recorder(this);
  private readonly allowances = new Map<string, number>();
  private readonly gpus = new Map<number, number>();
  private readonly sliceSizes = new Map<number, number>();

  constructor(
    runtime: Runtime,
    readonly machine: Machine,
    readonly emit: Emit,
    readonly phase?: Phase,
  ) {
    this.runtime = this.trace.watch(runtime);
    this.topology = new Topology(machine);
  }

  step(title: string): void {
    this.trace.begin(title);
    this.emit({ type: 'step', title });
  }

  skip(title: string, reason: string): void {
    const skipped = (this.notebook.skipped ??= []);
    if (!skipped.some((entry) => entry.title === title)) skipped.push({ title, reason });
  }

  /** A step that the machine may be unable to do. If so, the reason is noted and the run goes on. */
  async optionalStep(title: string, work: () => Promise<void>): Promise<void> {
    this.step(title);
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      this.skip(title, error.message);
    }
  }

  /** A device's place in the machine's list. That is its ordinal, unless it is a slice or the phase renumbers it. */
  gpuOf(device: number): number {
    const { machine, phase, gpus } = this;
    if (!gpus.has(device) && (phase?.visible ?? phase?.order)) {
      const address = this.runtime.deviceGetPCIBusId(device);
      gpus.set(
        device,
        allGpus(machine).findIndex((gpu) => busAddressOf(machine, gpu) === address),
      );
    }
    return gpus.get(device) ?? device;
  }

  card(device: number) {
    return at(this.machine.gpus, this.gpuOf(device)).card;
  }

  multiprocessors(device: number): number {
    return this.sliceSizes.get(device) ?? this.card(device).multiprocessors;
  }

  /** For a kernel that loops over its data: a thread for each item, up to as many as fill the device. */
  gridFor(device: number, items: number): Grid {
    return { blocks: clamp(Math.ceil(items / 256), 1, 8 * this.multiprocessors(device)), threads: 256 };
  }

  slicesOf(device: number): number[] {
    const slices = this.runtime.createSlices(device, MAX_SLICES);
    for (const slice of slices) {
      this.gpus.set(slice.device, this.gpuOf(device));
      this.sliceSizes.set(slice.device, slice.multiprocessors);
    }
    return slices.map((slice) => slice.device);
  }

  /**
   * Allocates within the run's share of memory. It lasts until it is released or the run ends. Host memory goes on
   * the GPU's own NUMA node, unless the call or the phase names another.
   */
  allocate(name: string, kind: MemoryKind, bytes: number, device: number, node = this.phase?.node): Memory {
    const { runtime, topology, machine } = this;
    const pool = this.poolOf(kind, device);
    const free = () => (onHost(kind) ? runtime.host.freeMemory() : runtime.memGetInfo(device).free);
    const allowance = this.allowances.get(pool) ?? free() * MEMORY_SHARE;
    if (bytes > allowance) {
      throw new Unsupported(
        `The lab takes at most a quarter of the free ${pool}. That leaves ${formatBytes(allowance)}, ` +
          `and this needs ${formatBytes(bytes)} more. Choose a smaller size, or close other programs.`,
      );
    }
    this.allowances.set(pool, allowance - bytes);
    this.trace.nameNext(name);
    const number =
      machine.nodes.length > 1 ? topology.nodeNumber(node ?? topology.nodeOf(this.gpuOf(device))) : undefined;
    if (kind === 'pageable') return runtime.mallocPageable(bytes, number);
    if (kind === 'pinned') return runtime.mallocHost(device, bytes, number);
    return kind === 'managed' ? runtime.mallocManaged(device, bytes) : runtime.malloc(device, bytes);
  }

  release(memory: Memory): void {
    const pool = this.poolOf(memory.kind, memory.device ?? 0);
    this.runtime.free(memory);
    this.allowances.set(pool, (this.allowances.get(pool) ?? 0) + memory.bytes);
  }

  /** The part of the machine that holds some memory. */
  partHolding({ kind, device = 0, node }: Memory): string {
    if (kind === 'device') return gpuId(this.gpuOf(device));
    return node === undefined
      ? this.topology.hostOf(this.gpuOf(device))
      : nodeId(this.topology.nodeNumbered(node));
  }

  private poolOf(kind: MemoryKind, device: number): string {
    return onHost(kind) ? 'host memory' : `memory on GPU ${this.gpuOf(device)}`;
  }
}
