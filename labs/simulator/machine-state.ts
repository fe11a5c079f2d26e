import { at } from '../basics/lists';
import type { Machine } from '../machine/schema';
import type { Phase } from '../runtime/phase';
import type { Memory } from '../runtime/runtime';
import { CACHE_SPEEDUP, NOISE } from './constants';
import { Devices } from './devices';
import { Fabric } from './fabric';
import { Faults } from './faults';
import { Allocations } from './allocations';
import { ManagedPages } from './managed-pages';
import { seededRandom } from './random';

/** The state of one simulated machine, which copies and kernels both work on. */
export class MachineState {
  readonly random: () => number;
  readonly fabric: Fabric;
  readonly devices: Devices;
  readonly memories: Allocations;
  readonly pages: ManagedPages;
  readonly faults: Faults;

  constructor(
    readonly machine: Machine,
    seed: number,
    phase: Pick<Phase, 'visible' | 'order'>,
  ) {
    this.random = seededRandom(seed);
    this.fabric = new Fabric(machine);
    this.devices = new Devices(machine, phase);
    this.memories = new Allocations(this.fabric.topology);
    this.pages = new ManagedPages(this.fabric.topology, this.devices, this.memories);
    this.faults = new Faults(this.fabric.topology, this.random);
  }

  card(gpu: number) {
    return at(this.machine.gpus, gpu).card;
  }

  /** The part of the machine in which a GPU finds a buffer. */
  placeOf(memory: Memory, gpu: number): string {
    return memory.kind === 'managed' ? this.pages.placeOf(memory, gpu) : this.memories.placeOf(memory);
  }

  /** What a byte takes of a GPU's memory bandwidth. */
  memoryWeight(gpu: number, workingSet: number, efficiency: number): number {
    return 1 / (efficiency * (workingSet <= (this.card(gpu).cache ?? 0) ? CACHE_SPEEDUP : 1));
  }

  noisy(amount: number): number {
    return amount * (1 + NOISE.gpu * this.random());
  }
}
