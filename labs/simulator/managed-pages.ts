// Where managed memory lives, block by block, and what must move when a processor wants it.
// A processor is a GPU of the machine, by its index, or `HOST`.
import { managedFallback, managedMode } from '../machine/abilities';
import { gpuId, type Topology } from '../machine/topology';
import { cudaError } from '../runtime/cuda-error';
import type { Memory } from '../runtime/memory';
import type { Advice, Residence } from '../runtime/runtime';
import type { Allocations } from './allocations';
import { MANAGED } from './constants';
import type { Devices } from './devices';

export const HOST = -1;

// The holders of a block are the processors that have a copy of it, kept as one bit for each.
const bitOf = (processor: number) => 1 << (processor + 1);
const lowestHolder = (holders: number) => 30 - Math.clz32(holders & -holders);

/** More than any allocation has, so that one number can name both an allocation and a block of it. */
const MAX_BLOCKS = 2 ** 23;
const blockKey = (id: number, block: number) => id * MAX_BLOCKS + block;

interface ManagedAllocation {
  id: number;
  bytes: number;
  /** By block. A block has no holder until it is first used. */
  holders: Uint32Array;
  /** The GPU that it was allocated through, and the host memory nearest to that. */
  gpu: number;
  host: string;
  readMostly?: boolean;
  preferredLocation?: number;
  accessedBy: Set<number>;
}

export interface Migration {
  /** The bytes that go from one part of the machine to another. */
  moves: { from: string; to: string; bytes: number }[];
  /** Whether other pages had to be thrown out to make room. */
  evicts: boolean;
}

interface MigrationOptions {
  /** The present holders keep their copies. */
  duplicate?: boolean;
  /** Blocks that only the host holds are used where they lie. */
  leaveOnHost?: boolean;
}

const partOf = ({ host }: ManagedAllocation, processor: number) =>
  processor === HOST ? host : gpuId(processor);

function locationOf(holders: number): Residence[number][0] {
  if (holders === 0) return 'nowhere';
  if (holders === bitOf(HOST)) return 'host';
  return holders & bitOf(HOST) ? 'both' : 'gpu';
}

function addMove(
  migration: Migration,
  allocation: ManagedAllocation,
  block: number,
  source: number,
  target: number,
): void {
  const from = partOf(allocation, source);
  const to = partOf(allocation, target);
  const bytes = Math.min(MANAGED.block, allocation.bytes - block * MANAGED.block);
  addBytes(migration, { from, to, bytes });
}

function addBytes({ moves }: Migration, { from, to, bytes }: Migration['moves'][number]): void {
  const existing = moves.find((move) => move.from === from && move.to === to);
  if (existing) existing.bytes += bytes;
  else moves.push({ from, to, bytes });
}

export function joinMigrations(migrations: Migration[]): Migration {
  const joined: Migration = { moves: [], evicts: migrations.some(({ evicts }) => evicts) };
  for (const move of migrations.flatMap(({ moves }) => moves)) addBytes(joined, move);
  return joined;
}

export class ManagedPages {
  private readonly managed = new Map<number, ManagedAllocation>();
  /** For each GPU, the keys of the blocks that it holds, oldest first. */
  private readonly blocksByGpu = new Map<number, Set<number>>();

  constructor(
    private readonly topology: Topology,
    private readonly devices: Devices,
    private readonly allocations: Allocations,
  ) {}

  canPage(gpu: number): boolean {
    return managedMode(this.topology.machine, gpu) === 'paging';
  }

  checkCanAllocate(gpu: number, bytes: number): void {
    const mode = managedMode(this.topology.machine, gpu);
    if (mode === 'none') throw cudaError('NOT_SUPPORTED', 'This GPU has no managed memory');
    if (mode === 'limited' && bytes > this.allocations.memoryInfo(gpuId(gpu)).free) {
      throw cudaError('OUT_OF_MEMORY', 'A GPU that cannot page must have room for all of its managed memory');
    }
  }

  add(memory: Memory, gpu: number): void {
    const { id, bytes } = memory;
    const holders = new Uint32Array(Math.ceil(bytes / MANAGED.block));
    const host = this.allocations.partHolding(memory);
    this.managed.set(id, { id, bytes, holders, gpu, host, accessedBy: new Set() });
  }

  remove({ id }: Memory): void {
    const allocation = this.managed.get(id);
    if (!allocation) return;
    allocation.holders.forEach((_, block) => this.setHolders(allocation, block, 0));
    this.managed.delete(id);
  }

  advise(memory: Memory, advice: Advice, processor: number): void {
    const allocation = this.get(memory.id);
    if (advice === 'read-mostly') {
      allocation.readMostly = true;
      return;
    }
    if (processor !== HOST && !this.canPage(processor))
      throw cudaError('INVALID_DEVICE', 'That GPU cannot page');
    if (advice === 'preferred-location') allocation.preferredLocation = processor;
    else allocation.accessedBy.add(processor);
  }

  unsetAdvice(memory: Memory, advice: Advice, processor: number): void {
    const allocation = this.get(memory.id);
    if (advice === 'read-mostly') allocation.readMostly = false;
    else if (advice === 'preferred-location') allocation.preferredLocation = undefined;
    else allocation.accessedBy.delete(processor);
  }

  /** The part of the machine in which a processor finds a buffer, judging by its first block. */
  partHolding(memory: Memory, processor: number): string {
    const allocation = this.get(memory.id);
    const holders = allocation.holders[Math.floor(memory.offset / MANAGED.block)] || bitOf(HOST);
    return partOf(allocation, holders & bitOf(processor) ? processor : lowestHolder(holders));
  }

  /** Moves pages as a processor's reading or writing of a buffer would. */
  access(memory: Memory, processor: number, writes: boolean): Migration {
    const allocation = this.get(memory.id);
    const whole = { ...memory, offset: 0, bytes: allocation.bytes };
    if (this.confinedToHost()) return this.migrate(whole, HOST);
    // Without paging, all of it goes to the GPU that allocated it, and other GPUs reach it there as peers.
    if (processor !== HOST && !this.canPage(processor)) return this.migrate(whole, allocation.gpu);
    if (allocation.readMostly && [...this.devices.inUse].every((gpu) => this.canPage(gpu))) {
      return this.migrate(memory, processor, { duplicate: !writes });
    }
    // A GPU can use host memory where it lies. The CPU cannot use a GPU's.
    const mapped = allocation.preferredLocation === HOST || allocation.accessedBy.has(processor);
    return this.migrate(memory, processor, { leaveOnHost: processor !== HOST && mapped });
  }

  prefetch(memory: Memory, to: number, streamGpu: number): Migration {
    if (![to, streamGpu].every((processor) => processor === HOST || this.canPage(processor))) {
      throw cudaError('INVALID_DEVICE', 'Prefetching needs concurrent managed access');
    }
    return this.migrate(memory, this.confinedToHost() ? HOST : to, {
      duplicate: this.get(memory.id).readMostly,
    });
  }

  residence(memory: Memory): Residence {
    const allocation = this.get(memory.id);
    const stretches: { location: Residence[number][0]; blocks: number }[] = [];
    for (const holders of allocation.holders) {
      const location = locationOf(holders);
      const last = stretches.at(-1);
      if (last?.location === location) last.blocks++;
      else stretches.push({ location, blocks: 1 });
    }
    return stretches.map(({ location, blocks }) => [location, blocks / allocation.holders.length]);
  }

  private confinedToHost(): boolean {
    const { visible, inUse } = this.devices;
    return managedFallback(this.topology.machine, visible, [...inUse]) !== undefined;
  }

  private migrate(memory: Memory, to: number, { duplicate, leaveOnHost }: MigrationOptions = {}): Migration {
    const allocation = this.get(memory.id);
    const migration: Migration = { moves: [], evicts: false };
    const roomInBlocks = to === HOST ? Infinity : this.allocations.memoryInfo(gpuId(to)).free / MANAGED.block;
    const held = this.blocksOn(to);
    // A set's iterator also reaches what is added later, so one serves the whole loop.
    const oldestFirst = held.values();
    const end = (memory.offset + memory.bytes) / MANAGED.block;
    for (let block = Math.floor(memory.offset / MANAGED.block); block < end; block++) {
      const holders = allocation.holders[block] ?? 0;
      if (leaveOnHost && holders === bitOf(HOST)) continue;
      const onlyElsewhere = holders !== 0 && !(holders & bitOf(to));
      if (onlyElsewhere) addMove(migration, allocation, block, lowestHolder(holders), to);
      this.setHolders(allocation, block, bitOf(to) | (duplicate ? holders : 0));
      const oldest = held.size > roomInBlocks ? oldestFirst.next().value : undefined;
      if (oldest !== undefined) this.evict(migration, oldest, to);
    }
    return migration;
  }

  /** A block that has another holder is just dropped. Any other goes back to the host. */
  private evict(migration: Migration, key: number, gpu: number): void {
    const allocation = this.get(Math.floor(key / MAX_BLOCKS));
    const block = key % MAX_BLOCKS;
    const otherHolders = (allocation.holders[block] ?? 0) & ~bitOf(gpu);
    if (!otherHolders) addMove(migration, allocation, block, gpu, HOST);
    this.setHolders(allocation, block, otherHolders || bitOf(HOST));
    migration.evicts = true;
  }

  private setHolders(allocation: ManagedAllocation, block: number, holders: number): void {
    const key = blockKey(allocation.id, block);
    let changedGpus = ((allocation.holders[block] ?? 0) ^ holders) & ~bitOf(HOST);
    allocation.holders[block] = holders;
    while (changedGpus) {
      const gpu = lowestHolder(changedGpus);
      if (holders & bitOf(gpu)) this.blocksOn(gpu).add(key);
      else this.blocksOn(gpu).delete(key);
      changedGpus &= ~bitOf(gpu);
    }
  }

  private blocksOn(gpu: number): Set<number> {
    const blocks = this.blocksByGpu.get(gpu) ?? new Set<number>();
    this.blocksByGpu.set(gpu, blocks);
    return blocks;
  }

  private get(id: number): ManagedAllocation {
    const allocation = this.managed.get(id);
    if (!allocation) throw cudaError('INVALID_VALUE', 'This memory was released or never existed');
    return allocation;
  }
}
