// Several devices working on one job: whole GPUs, or slices of one. Each member has one stream.
import { at, unique } from '../basics/lists';
import { peakGflops } from '../machine/abilities';
import type { Lab } from '../measure/lab';
import { arePeers, disablePeerAccess, enablePeerAccess } from '../measure/peers';
import { splitIntoLaunches, type Share } from '../measure/split';
import type { Arguments, Cost, Kernel, Signature } from '../runtime/kernel';
import type { GpuEvent, Grid, Memory, Stream } from '../runtime/runtime';

export interface Member {
  index: number;
  name: string;
  device: number;
  stream: Stream;
  /** Recorded when the others may use what it has made. */
  ready: GpuEvent;
}

/** A buffer on every member. Call it with a member to get that member's. */
export type MemberBuffers = (member: Member) => Memory;

export interface MemberCopy {
  from: Member;
  to: Member;
  source: Memory;
  destination: Memory;
  /** Pinned memory to pass through, from `Team.staging`. */
  via?: Memory;
}

export function createMembers({ runtime }: Lab, devices: number[], noun: 'GPU' | 'Slice'): Member[] {
  return devices.map((device, index) => ({
    index,
    device,
    name: `${noun} ${noun === 'GPU' ? device : index}`,
    stream: runtime.streamCreate(device),
    ready: runtime.eventCreate(device),
  }));
}

export class Team {
  /** Whether any of its copies has gone to or from the host. */
  usesHost = false;
  /** How many launches, copies and event calls it has made. */
  calls = 0;
  private readonly allocations: Memory[] = [];
  private readonly connections: [number, number][] = [];

  constructor(
    readonly lab: Lab,
    readonly members: Member[],
  ) {}

  get size(): number {
    return this.members.length;
  }

  get leader(): Member {
    return at(this.members, 0);
  }

  /** The member so many places on, round the ring. */
  nextInRing({ index }: Member, places = 1): Member {
    return at(this.members, (index + places) % this.size);
  }

  allocate(name: string, bytes: number, { device }: Member, kind: 'device' | 'pinned' = 'device'): Memory {
    this.allocations.push(this.lab.allocate(name, kind, bytes, device));
    return at(this.allocations, -1);
  }

  /** A buffer on every member. Gives a way to look each one's up. */
  allocateEach(name: string, bytes: number | ((member: Member) => number)): (member: Member) => Memory {
    const buffers = this.members.map((member) =>
      this.allocate(`${name}${member.index}`, typeof bytes === 'number' ? bytes : bytes(member), member),
    );
    return ({ index }) => at(buffers, index);
  }

  /**
   * Host memory for moves between slices, and nothing for GPUs. Slices share their memory, so the driver would copy
   * between them inside the GPU. Going by the host makes them use the bus, as GPUs without peer access do.
   */
  allocateStaging(bytes: number): Memory | undefined {
    const gpus = unique(this.members.map(({ device }) => this.lab.gpuOf(device)));
    return gpus.length < this.size ? this.allocate('staging', bytes, this.leader, 'pinned') : undefined;
  }

  /** Turns peer access on for those of the pairs that can have it, and tells whether that was all of them. */
  enablePeerAccess(pairs: [Member, Member][]): boolean {
    const results = pairs.map(([{ device: a }, { device: b }]) => {
      if (a === b || this.connections.some((pair) => pair.includes(a) && pair.includes(b))) return true;
      return (
        arePeers(this.lab, a, b) && enablePeerAccess(this.lab, a, b) && this.connections.push([a, b]) > 0
      );
    });
    return results.every(Boolean);
  }

  launch<S extends Signature>(
    { stream, name }: Member,
    kernel: Kernel<S>,
    grid: Grid,
    args: Arguments<S>,
  ): void {
    this.calls++;
    const kind = kernel.waitsFor ? 'wait' : 'kernel';
    this.lab.recorder.span(stream, { lane: name, label: kernel.name, kind }, () =>
      this.lab.runtime.launchKernel(kernel, grid, args, stream),
    );
  }

  /** Divides `total` things, which together cost so much, into launches that do not hold the GPU for long. */
  splitIntoLaunches(member: Member, total: number, granule: number, { arithmetic }: Cost): Share[] {
    const { lab } = this;
    const card = lab.card(member.device);
    const share = lab.multiprocessors(member.device) / card.multiprocessors;
    const rate = 1000 * peakGflops(card, arithmetic?.double) * share * (arithmetic?.efficiency ?? 1);
    return splitIntoLaunches(total, (arithmetic?.operations ?? 0) / rate / total, granule);
  }

  memset({ stream }: Member, memory: Memory, word = 0): void {
    this.lab.runtime.memsetAsync(memory, word, stream);
  }

  copy({ stream, name }: Member, destination: Memory, source: Memory): void {
    const label =
      source.kind !== 'device' ? 'upload' : destination.kind !== 'device' ? 'download' : 'peer copy';
    this.calls++;
    this.usesHost ||= label !== 'peer copy';
    this.lab.recorder.copy(stream, name, label, destination, source);
  }

  /** Marks all that a member has been given so far, for others to wait for. */
  recordReady({ ready, stream }: Member): void {
    this.calls++;
    this.lab.runtime.eventRecord(ready, stream);
  }

  waitUntilReady(waiter: Member, other: Member): void {
    if (waiter === other) return;
    this.calls++;
    this.lab.runtime.streamWaitEvent(waiter.stream, other.ready);
  }

  /** Each receiver fetches, once its sender is ready. Nothing stops a sender from overwriting too soon. */
  exchange(moves: MemberCopy[]): void {
    // A broadcast stages its source once.
    const staged = new Map(moves.map((move) => [move.via, move]));
    for (const [via, { from, source }] of staged) if (via) this.copy(from, via, source);
    for (const from of unique(moves.map((move) => move.from))) this.recordReady(from);
    for (const { from, to, source, destination, via } of moves) {
      this.waitUntilReady(to, from);
      this.copy(to, destination, via ?? source);
    }
  }

  async synchronize(): Promise<void> {
    for (const { stream } of this.members) await this.lab.runtime.streamSynchronize(stream);
  }

  /** Gives back memory and peer access. The members can then join another team. */
  release(): void {
    for (const memory of this.allocations.splice(0)) this.lab.release(memory);
    for (const [a, b] of this.connections.splice(0)) disablePeerAccess(this.lab, a, b);
  }
}
