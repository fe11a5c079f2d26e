// The simulated machine's allocations: where each lives, what it holds, and how much room is left.
import { at } from '../basics/lists';
import { formatBytes } from '../basics/units';
import { gpuId, nodeId, type Topology } from '../machine/topology';
import { checkAllocation, noSuchNode } from '../runtime/argument-checks';
import { cudaError } from '../runtime/cuda-error';
import { Handles } from '../runtime/handles';
import { WORD } from '../runtime/memory';
import type { Memory, MemoryKind } from '../runtime/runtime';
import { ASSUMED } from './constants';
import { Contents, View } from './contents';
import type { Device } from './devices';

export class Allocations {
  private readonly allocations = new Handles<{ contents: Contents; place: string }>(
    'memory',
    'INVALID_VALUE',
  );
  private readonly used = new Map<string, number>();

  constructor(private readonly topology: Topology) {}

  /** Managed memory is counted as the host's. `Pages` knows where it is at any moment. */
  allocate(kind: MemoryKind, bytes: number, through?: Device, node?: number): Memory {
    const { device, gpu = 0 } = through ?? {};
    checkAllocation(bytes);
    const { topology } = this;
    const index = node === undefined ? topology.nodeOf(gpu) : topology.nodeNumbered(node);
    if (index < 0) throw noSuchNode(node);
    const place = kind === 'device' ? gpuId(gpu) : nodeId(index);
    if (kind !== 'managed' && bytes > this.room(place).free)
      throw cudaError('OUT_OF_MEMORY', `${formatBytes(bytes)} do not fit in ${place}`);
    this.used.set(place, (this.used.get(place) ?? 0) + bytes);
    const id = this.allocations.add({ contents: new Contents(bytes / WORD), place });
    return { id, kind, device, node, offset: 0, bytes };
  }

  free(memory: Memory): void {
    const { contents, place } = this.allocations.take(memory);
    this.used.set(place, (this.used.get(place) ?? 0) - contents.length * WORD);
  }

  freeAll(): void {
    this.allocations.takeAll();
    this.used.clear();
  }

  room(place: string): { free: number; total: number } {
    const { kind, index } = this.topology.part(place);
    const { gpus, nodes } = this.topology.machine;
    const total =
      kind === 'gpu' ? at(gpus, index).card.memory : (at(nodes, index).memory ?? ASSUMED.hostMemory);
    return { total, free: total - (this.used.get(place) ?? 0) };
  }

  placeOf(memory: Memory): string {
    return this.allocations.get(memory).place;
  }

  view(memory: Memory): View {
    return new View(this.allocations.get(memory).contents, memory.offset / WORD, memory.bytes / WORD);
  }
}
