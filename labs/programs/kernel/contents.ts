// What the simulation knows of each buffer's bytes, beyond their values.
import { WORD } from '../../runtime/memory';
import { ByteSet } from '../races/byte-set';
import type { Allocation } from '../sandbox/allocation';
import type { Sandbox } from '../sandbox/sandbox';

/** Fresh memory holds leftovers, so code that counts on zeros goes wrong here as it can on a GPU. */
export const LEFTOVER = 0xcd;

export class Contents {
  private readonly written = new WeakMap<Allocation, ByteSet>();
  private readonly writeTurns = new WeakMap<Allocation, Int32Array>();
  private readonly earlierBytes = new WeakMap<Allocation, Uint8Array>();

  /** Only a machine that delivers stale data needs what each buffer held before. */
  constructor(
    private readonly sandbox: Sandbox,
    private readonly keepsEarlier: boolean,
  ) {}

  addUnwritten(allocation: Allocation): void {
    this.sandbox.slice(allocation.start, allocation.bytes).fill(LEFTOVER);
    this.written.set(allocation, new ByteSet());
  }

  /** The bytes that have been written. Gives nothing once that is all of them. */
  writtenSoFar(allocation: Allocation): ByteSet | undefined {
    const written = this.written.get(allocation);
    return written && written.size < allocation.bytes ? written : undefined;
  }

  /** By word: the turn in which a kernel's thread last wrote it. */
  turnsOfWrites(allocation: Allocation): Int32Array {
    const turns = this.writeTurns.get(allocation) ?? new Int32Array(Math.ceil(allocation.bytes / WORD));
    this.writeTurns.set(allocation, turns);
    return turns;
  }

  /** All that a buffer holds now, if that will be needed. */
  snapshot({ start, bytes }: Allocation): Uint8Array | undefined {
    return this.keepsEarlier ? this.sandbox.slice(start, bytes).slice() : undefined;
  }

  /** `replaced` is what a write at this offset takes the place of. */
  keepEarlier(allocation: Allocation, offset: number, replaced: Uint8Array): void {
    if (!this.keepsEarlier) return;
    const earlier = this.earlierBytes.get(allocation) ?? new Uint8Array(allocation.bytes).fill(LEFTOVER);
    earlier.set(replaced, offset);
    this.earlierBytes.set(allocation, earlier);
  }

  /** What some bytes held before they were last written. */
  earlier(allocation: Allocation | undefined, address: number, bytes: number): Uint8Array {
    if (!this.keepsEarlier) return this.sandbox.slice(address, bytes);
    const earlier = allocation && this.earlierBytes.get(allocation);
    if (!earlier) return new Uint8Array(bytes).fill(LEFTOVER);
    return earlier.subarray(address - allocation.start, address - allocation.start + bytes);
  }
}
