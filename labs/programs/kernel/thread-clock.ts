// clock64 and __nanosleep. Only a thread's own work and pauses move its clock.
import type { Sandbox } from '../sandbox/sandbox';
import type { Threads } from './threads';

/** Each reading takes this share of the time paused so far, so that a long spin ends soon and overshoots little. */
const STEP = { leastCycles: 16, share: 1 / 256 };

const CYCLES_AN_INSTRUCTION = 4;

interface Reading {
  block: number;
  turn: number;
  instructions: number;
  worked: number;
  paused: number;
}

export class ThreadClocks {
  longestPause = 0;
  private readonly readings = new Map<number, Reading>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly megahertz: number,
    private readonly launchedAt: number,
  ) {}

  read(threads: Threads): bigint {
    const reading = this.readingOf(threads);
    const instructions = this.sandbox.count('__lanelab_instructions');
    // If the thread has stopped since, the rest of its block has run too.
    const sharers = reading.turn === threads.turn ? 1 : threads.count;
    if (reading.turn > 0)
      reading.worked += (Math.max(0, instructions - reading.instructions) / sharers) * CYCLES_AN_INSTRUCTION;
    reading.turn = threads.turn;
    reading.instructions = instructions;
    this.pause(reading, Math.max(STEP.leastCycles, reading.paused * STEP.share));
    return BigInt(Math.round(this.launchedAt * this.megahertz + reading.worked + reading.paused));
  }

  sleep(threads: Threads, nanoseconds: number): void {
    this.pause(this.readingOf(threads), (nanoseconds * this.megahertz) / 1000);
  }

  private pause(reading: Reading, cycles: number): void {
    reading.paused += cycles;
    this.longestPause = Math.max(this.longestPause, reading.paused);
  }

  private readingOf({ current, blockIndex }: Threads): Reading {
    const known = this.readings.get(current);
    if (known?.block === blockIndex) return known;
    const reading = { block: blockIndex, turn: 0, instructions: 0, worked: 0, paused: 0 };
    this.readings.set(current, reading);
    return reading;
  }
}
