// Finds work that uses a buffer with no ordering after other work on it. A GPU would often get away with
// that, and sometimes not. Each stream and the CPU carry a vector clock of all that is known to be before them.
import type { Memory } from '../runtime/runtime';

/** By stream: how many of its tasks are known to be done. */
export type VectorClock = readonly number[];

export class RaceError extends Error {}

export interface MemoryAccess {
  memory: Memory;
  writes: boolean;
}

interface Past extends MemoryAccess {
  stream: number;
  tick: number;
  what: string;
}

const CPU = 0;

const overlap = (a: Memory, b: Memory) => a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
const covers = (a: Memory, b: Memory) => a.offset <= b.offset && a.offset + a.bytes >= b.offset + b.bytes;

export class RaceDetector {
  private readonly clocks: number[][] = [];
  private readonly history = new Map<number, Past[]>();

  private readonly lastKernels = new Map<number, number>();
  private readonly flags = new Map<number, Map<number, VectorClock>>();

  /** Work that the CPU queues now comes after all that the CPU has waited for. */
  enqueue(stream: number, what: string, touches: MemoryAccess[]): void {
    const clock = this.clock(stream);
    this.learn(stream, this.clock(CPU));
    for (const touch of touches) this.check(stream, what, touch);
    const tick = (clock[stream] = (clock[stream] ?? 0) + 1);
    for (const { memory, writes } of touches) {
      const superseded = (past: Past) =>
        covers(memory, past.memory) && (writes || (!past.writes && past.stream === stream));
      const kept =
        this.history.get(memory.id)?.filter((past) => !superseded(past) && !this.knows(CPU, past)) ?? [];
      kept.push({ memory, writes, stream, tick, what });
      this.history.set(memory.id, kept);
    }
  }

  /** Says that the work just queued was a kernel. */
  launched(stream: number): void {
    this.lastKernels.set(stream, this.clock(stream)[stream] ?? 0);
  }

  kernelMayBeRunning(): boolean {
    return [...this.lastKernels].some(([stream, tick]) => !this.knows(CPU, { stream, tick }));
  }

  /** A flag orders work as an event does: whoever waits for it comes after all that came before it was raised. */
  raised(stream: number, { id, offset }: Memory): void {
    this.flags.set(
      id,
      (this.flags.get(id) ?? new Map<number, VectorClock>()).set(offset, this.snapshot(stream)),
    );
  }

  watched(stream: number, { id, offset, bytes }: Memory): void {
    for (const [place, clock] of this.flags.get(id) ?? []) {
      if (place >= offset && place < offset + bytes) this.learn(stream, clock);
    }
  }

  touchOnCpu(touch: MemoryAccess): void {
    this.check(CPU, 'The CPU', touch);
  }

  snapshot(stream: number): VectorClock {
    return this.clock(stream).slice();
  }

  learn(stream: number, other: VectorClock): void {
    const clock = this.clock(stream);
    for (let owner = 0; owner < other.length; owner++)
      clock[owner] = Math.max(clock[owner] ?? 0, other[owner] ?? 0);
  }

  cpuWaitedFor(stream: number): void {
    this.learn(CPU, this.clock(stream));
  }

  private check(stream: number, what: string, { memory, writes }: MemoryAccess): void {
    const race = this.history
      .get(memory.id)
      ?.find((past) => (writes || past.writes) && overlap(memory, past.memory) && !this.knows(stream, past));
    if (!race) return;
    throw new RaceError(
      `${what} ${writes ? 'writes' : 'reads'} a ${memory.kind} buffer that ${race.what} on stream ${race.stream} ` +
        `may still be ${race.writes ? 'writing' : 'reading'}. Wait for that stream, or for an event on it.`,
    );
  }

  private knows(stream: number, past: Pick<Past, 'stream' | 'tick'>): boolean {
    return (this.clock(stream)[past.stream] ?? 0) >= past.tick;
  }

  private clock(stream: number): number[] {
    return (this.clocks[stream] ??= []);
  }
}
