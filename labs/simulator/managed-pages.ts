// Where managed memory lives, block by block, and what must move when a processor wants it.
import { at } from '../basics/lists';
import { managedFallback, managedMode } from '../machine/abilities';
import { gpuId, type Topology } from '../machine/topology';
import { cudaError } from '../runtime/cuda-error';
import type { Advice, Memory, Residence } from '../runtime/runtime';
import { MANAGED } from './constants';
import type { Devices } from './devices';
import type { Allocations } from './allocations';

/** A GPU of the machine, by its index, or the host. */
export const HOST = -1;
const bitOf = (holder: number) => 1 << (holder + 1);
const lowestHolder = (holders: number) => 30 - Math.clz32(holders & -holders);

const MOST_BLOCKS = 2 ** 23;

interface Managed {
  bytes: number;
  /** For each block, a bit for each processor that has a copy. None, until it is first touched. */
  holders: Uint32Array;
  /** The GPU that it was allocated through, and the host memory nearest to that. */
  gpu: number;
  host: string;
  readMostly?: boolean;
  preferred?: number;
  mappedBy: Set<number>;
}

export interface Migration {
  moves: { from: string; to: string; bytes: number }[];
  /** Whether other pages had to be thrown out to make room. */
  evicts: boolean;
}

export class ManagedPages {
  private readonly allocations = new Map<number, Managed>();
  /** For each GPU, the blocks that it holds, oldest first, as an allocation's id × MOST_BLOCKS + the block. */
  private readonly held = new Map<number, Set<number>>();

  constructor(
    private readonly topology: Topology,
    private readonly devices: Devices,
    private readonly memories: Allocations,
  ) {}

  canPage(gpu: number): boolean {
    return managedMode(this.topology.machine, gpu) === 'paging';
  }

  checkRoom(gpu: number, bytes: number): void {
    const mode = managedMode(this.topology.machine, gpu);
    if (mode === 'none') throw cudaError('NOT_SUPPORTED', 'This GPU has no managed memory');
    if (mode === 'limited' && bytes > this.memories.room(gpuId(gpu)).free) {
      throw cudaError('OUT_OF_MEMORY', 'A GPU that cannot page must have room for all of its managed memory');
    }
  }

  add(memory: Memory, gpu: number): void {
    const holders = new Uint32Array(Math.ceil(memory.bytes / MANAGED.block));
    const host = this.memories.placeOf(memory);
    this.allocations.set(memory.id, { bytes: memory.bytes, holders, gpu, host, mappedBy: new Set() });
  }

  remove({ id }: Memory): void {
    const managed = this.allocations.get(id);
    managed?.holders.forEach((_, block) => this.setHolders(id, managed, block, 0));
    this.allocations.delete(id);
  }

  advise(memory: Memory, advice: Advice, about: number): void {
    const managed = this.get(memory);
    if (advice === 'read-mostly') managed.readMostly = true;
    else if (about !== HOST && !this.canPage(about))
      throw cudaError('INVALID_DEVICE', 'That GPU cannot page');
    else if (advice === 'preferred-location') managed.preferred = about;
    else managed.mappedBy.add(about);
  }

  /** Where a processor finds a buffer, judging by its first block. */
  placeOf(memory: Memory, asker: number): string {
    const managed = this.get(memory);
    const holders = managed.holders[Math.floor(memory.offset / MANAGED.block)] || bitOf(HOST);
    return this.name(managed, holders & bitOf(asker) ? asker : lowestHolder(holders));
  }

  /** A processor reads or writes a buffer. */
  touch(memory: Memory, asker: number, writes: boolean): Migration {
    const managed = this.get(memory);
    const whole = { ...memory, offset: 0, bytes: managed.bytes };
    if (this.fallenBack()) return this.move(whole, HOST, false);
    // Without paging, all of it goes to the GPU that allocated it, and other GPUs reach it there as peers.
    if (asker !== HOST && !this.canPage(asker)) return this.move(whole, managed.gpu, false);
    const duplicates = managed.readMostly && [...this.devices.inUse].every((gpu) => this.canPage(gpu));
    // A GPU can use host memory where it lies. The CPU cannot use a GPU's.
    const stays =
      asker !== HOST && !duplicates && (managed.preferred === HOST || managed.mappedBy.has(asker));
    return this.move(memory, asker, Boolean(duplicates) && !writes, stays);
  }

  prefetch(memory: Memory, to: number, by: number): Migration {
    if (![to, by].every((gpu) => gpu === HOST || this.canPage(gpu))) {
      throw cudaError('INVALID_DEVICE', 'Prefetching needs concurrent managed access');
    }
    return this.move(memory, this.fallenBack() ? HOST : to, Boolean(this.get(memory).readMostly));
  }

  residence(memory: Memory): Residence {
    const { holders } = this.get(memory);
    const stretches: Residence = [];
    for (const bits of holders) {
      const place =
        bits === 0 ? 'nowhere' : bits === bitOf(HOST) ? 'host' : bits & bitOf(HOST) ? 'both' : 'gpu';
      if (stretches.at(-1)?.[0] !== place) stretches.push([place, 0]);
      at(stretches, -1)[1]++;
    }
    return stretches.map(([place, blocks]) => [place, blocks / holders.length]);
  }

  private fallenBack(): boolean {
    const { visible, inUse } = this.devices;
    return managedFallback(this.topology.machine, visible, [...inUse]) !== undefined;
  }

  private move(memory: Memory, to: number, keepsCopies: boolean, staysOnHost = false): Migration {
    const managed = this.get(memory);
    const migration: Migration = { moves: [], evicts: false };
    const carry = (owner: Managed, block: number, source: number, target: number) => {
      const from = this.name(owner, source);
      const to = this.name(owner, target);
      const known = migration.moves.find((move) => move.from === from && move.to === to);
      const bytes = Math.min(MANAGED.block, owner.bytes - block * MANAGED.block);
      if (known) known.bytes += bytes;
      else migration.moves.push({ from, to, bytes });
    };
    const room = to === HOST ? Infinity : this.memories.room(gpuId(to)).free / MANAGED.block;
    const held = this.heldBy(to);
    const oldest = held.values();
    const end = (memory.offset + memory.bytes) / MANAGED.block;
    for (let block = Math.floor(memory.offset / MANAGED.block); block < end; block++) {
      const holders = managed.holders[block] ?? 0;
      if (staysOnHost && holders === bitOf(HOST)) continue;
      if (holders && !(holders & bitOf(to))) carry(managed, block, lowestHolder(holders), to);
      this.setHolders(memory.id, managed, block, bitOf(to) | (keepsCopies ? holders : 0));
      const victim = held.size > room ? oldest.next().value : undefined;
      if (victim === undefined) continue;
      const id = Math.floor(victim / MOST_BLOCKS);
      const itsBlock = victim % MOST_BLOCKS;
      const owner = this.get({ id });
      const others = (owner.holders[itsBlock] ?? 0) & ~bitOf(to);
      if (!others) carry(owner, itsBlock, to, HOST);
      this.setHolders(id, owner, itsBlock, others || bitOf(HOST));
      migration.evicts = true;
    }
    return migration;
  }

  private setHolders(id: number, managed: Managed, block: number, holders: number): void {
    let changed = ((managed.holders[block] ?? 0) ^ holders) & ~bitOf(HOST);
    managed.holders[block] = holders;
    for (; changed; changed &= changed - 1) {
      const gpu = lowestHolder(changed);
      const key = id * MOST_BLOCKS + block;
      if (holders & bitOf(gpu)) this.heldBy(gpu).add(key);
      else this.heldBy(gpu).delete(key);
    }
  }

  private heldBy(gpu: number) {
    const blocks = this.held.get(gpu) ?? new Set<number>();
    this.held.set(gpu, blocks);
    return blocks;
  }

  private name({ host }: Managed, holder: number): string {
    return holder === HOST ? host : gpuId(holder);
  }

  private get({ id }: { id: number }): Managed {
    const managed = this.allocations.get(id);
    if (!managed) throw cudaError('INVALID_VALUE', 'This memory was released or never existed');
    return managed;
  }
}
