import { at } from '../basics/lists';
import type { Machine } from '../machine/schema';
import type { Memory } from '../runtime/memory';
import { CACHE_SPEEDUP, NOISE } from './constants';
import { Devices, type CudaEnvironment } from './devices';
import { Fabric } from './fabric';
import { Faults } from './faults';
import { Allocations } from './allocations';
import { ManagedPages } from './managed-pages';
import { seededRandom } from './random';

/** The state of one simulated machine, which copies and kernels both read and change. */
export class MachineState {
  readonly random: () => number;
  readonly fabric: Fabric;
  readonly devices: Devices;
  readonly allocations: Allocations;
  readonly pages: ManagedPages;
  readonly faults: Faults;

  constructor(
    readonly machine: Machine,
    seed: number,
    environment: CudaEnvironment,
  ) {
    this.random = seededRandom(seed);
    this.fabric = new Fabric(machine);
    this.devices = new Devices(machine, environment);
    this.allocations = new Allocations(this.fabric.topology);
    this.pages = new ManagedPages(this.fabric.topology, this.devices, this.allocations);
    this.faults = new Faults(this.fabric.topology, this.random);
  }

  card(gpu: number) {
    return at(this.machine.gpus, gpu).card;
  }

  /** The part of the machine in which a GPU finds a buffer. */
  partHolding(memory: Memory, gpu: number): string {
    return memory.kind === 'managed'
      ? this.pages.partHolding(memory, gpu)
      : this.allocations.partHolding(memory);
  }

  /** What a byte takes of a GPU's memory bandwidth. It takes less if the whole working set fits in the cache. */
  memoryWeight(gpu: number, workingSet: number, efficiency: number): number {
    const fitsInCache = workingSet <= (this.card(gpu).cache ?? 0);
    return 1 / (efficiency * (fitsInCache ? CACHE_SPEEDUP : 1));
  }

  /** Adds a little at random. The order of these calls is part of what a seed repeats. */
  noisy(amount: number): number {
    return amount * (1 + NOISE.gpu * this.random());
  }
}
