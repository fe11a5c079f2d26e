// Finds races between streams, GPUs and the host. It goes by the order that the program has asked for, byte by byte,
// and not by what one schedule happened to do.
import { writes, type AccessMode } from '../definition/layout';
import type { Problems } from '../definition/problems';
import type { Location } from '../definition/program';
import type { Allocation } from '../sandbox/allocation';
import { conflict, waitsFor, type Footprint } from './footprint';
import { isAfter, join, type Clock, type Operation } from './operation';
import { raceBetweenStreams, raceWithHost } from './race-messages';

/** How far back a loop's repeated accesses are looked for. */
const RECENT = 16;

/** Whatever races with the earlier of these must also race with the later, at the same lines. */
function repeats(later: Footprint, earlier: Footprint): boolean {
  const sameLines = later.site === earlier.site && later.operation.at === earlier.operation.at;
  return sameLines && later.mode === earlier.mode && later.bytes.covers(earlier.bytes);
}

export class History {
  /** By buffer and then by stream, oldest first: what the host has not yet waited for. */
  private readonly footprints = new Map<Allocation, Map<number, Footprint[]>>();

  constructor(
    private readonly hostClock: Clock,
    private readonly problems: Problems,
  ) {}

  /** Checks the footprints of one operation that has ended, and keeps them. Gives those whose flags it has read. */
  record(operation: Operation, footprints: Footprint[]): Operation[] {
    const { signallers, waiters } = this.orderByFlags(operation, footprints);
    for (const later of footprints) {
      for (const earlier of this.unordered(later.allocation, operation.clock)) {
        const ordered = waiters.has(earlier.operation) || isAfter(earlier.operation.clock, operation);
        if (ordered || !conflict(later.mode, earlier.mode)) continue;
        const offset = later.bytes.firstCommon(earlier.bytes);
        if (offset === undefined) continue;
        this.problems.report('race', [operation.at, earlier.operation.at], () =>
          raceBetweenStreams(later, earlier, offset),
        );
      }
    }
    this.keep(footprints);
    return signallers;
  }

  /** Keeps footprints unchecked. Those of a kernel that is waiting for a flag may still grow. */
  keep(footprints: Footprint[]): void {
    for (const footprint of footprints) {
      const { allocation, operation } = footprint;
      const byStream = this.footprints.get(allocation) ?? new Map<number, Footprint[]>();
      const list = byStream.get(operation.stream.index) ?? [];
      const firstUnfinished = list.findIndex((past) => !isAfter(this.hostClock, past.operation));
      list.splice(0, firstUnfinished < 0 ? list.length : firstUnfinished);
      const recent = list.splice(-RECENT).filter((past) => !repeats(footprint, past));
      list.push(...recent, footprint);
      byStream.set(operation.stream.index, list);
      this.footprints.set(allocation, byStream);
    }
  }

  /** What the host has not waited for, among these bytes of a buffer. */
  unfinished(allocation: Allocation, offset: number, bytes: number): Footprint[] {
    return this.unordered(allocation, this.hostClock).filter((past) => past.bytes.hasAny(offset, bytes));
  }

  /** `signallers` are the operations whose flags the host has just read, and so knows to be done. */
  checkHost(unfinished: Footprint[], offset: number, bytes: number, mode: AccessMode, at?: Location) {
    const signallers: Operation[] = [];
    let races = false;
    for (const past of unfinished) {
      if (!past.bytes.hasAny(offset, bytes) || (!writes(mode) && !writes(past.mode))) continue;
      if (waitsFor({ mode }, past)) {
        signallers.push(past.operation);
      } else if (conflict(mode, past.mode)) {
        races = true;
        this.problems.report('race', [at, past.operation.at], () => raceWithHost(mode, past, offset, at));
      }
    }
    return { signallers, races };
  }

  forget(allocation: Allocation): void {
    this.footprints.delete(allocation);
  }

  /** A kernel that has read another's flag comes after it. `waiters` wait for a flag of this operation's. */
  private orderByFlags(operation: Operation, footprints: Footprint[]) {
    const signallers: Operation[] = [];
    const waiters = new Set<Operation>();
    for (const own of footprints) {
      for (const other of this.unordered(own.allocation, operation.clock)) {
        const waits = waitsFor(own, other);
        if ((!waits && !waitsFor(other, own)) || own.bytes.firstCommon(other.bytes) === undefined) continue;
        if (waits) signallers.push(other.operation);
        else waiters.add(other.operation);
      }
    }
    for (const { clock } of signallers) join(operation.clock, clock);
    return { signallers, waiters };
  }

  private unordered(allocation: Allocation, clock: Clock): Footprint[] {
    const found: Footprint[] = [];
    for (const list of this.footprints.get(allocation)?.values() ?? []) {
      const lastOrdered = list.findLastIndex((past) => isAfter(clock, past.operation));
      for (const past of list.slice(lastOrdered + 1)) found.push(past);
    }
    return found;
  }
}
