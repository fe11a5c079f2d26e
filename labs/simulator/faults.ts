// Which of a machine's faults hit a transfer, and what they do to its words.
import type { TransferFault } from '../machine/schema';
import type { Topology } from '../machine/topology';
import { WORD } from '../runtime/memory';
import { BYTES_PER_FLIP, WORDS_SHIFTED } from './constants';
import type { View } from './contents';
import { bytesPerMicrosecond } from './sharing';

/** What a PCIe read gives when nobody answers it. As a float it is NaN. */
export const ALL_ONES = 0xffff_ffff;

/** Bytes that go from one part to another, in the terms by which a fault narrows what it hits. */
export interface Passage {
  from: string;
  to: string;
  path: 'engine' | 'kernel';
  /** A transfer is a read if the GPU that asked for it is at `to`. */
  operation: 'read' | 'write';
}

function corrupts({ effect }: TransferFault, words: number): boolean {
  if (effect === 'flip-bit') return words * WORD >= BYTES_PER_FLIP;
  return effect !== 'slow';
}

function copyShifted(destination: View, source: View): void {
  const { length } = source;
  if (length <= 1) return;
  const shift = Math.min(WORDS_SHIFTED, length - 1);
  destination.subrange(0, length - shift).copyFrom(source.subrange(shift, length - shift));
  destination.subrange(length - shift, shift).copyFrom(source.subrange(0, shift));
}

function copyBytesShifted(destination: Uint8Array, source: Uint8Array): void {
  const shift = WORD * Math.min(WORDS_SHIFTED, Math.ceil(source.length / WORD) - 1);
  destination.set(source.subarray(shift));
  destination.set(source.subarray(0, shift), source.length - shift);
}

export class Faults {
  private readonly transferFaults: TransferFault[];

  constructor(
    private readonly topology: Topology,
    private readonly random: () => number,
  ) {
    this.transferFaults = topology.machine.faults.filter(
      (fault) => fault.effect !== 'clock-cap' && fault.effect !== 'busy',
    );
  }

  hitting(transfer: Passage): TransferFault[] {
    const { from, to, path, operation } = transfer;
    if (from === to) return [];
    return this.transferFaults.filter(
      (fault) =>
        (fault.from ?? from) === from &&
        (fault.path ?? path) === path &&
        (fault.operation ?? operation) === operation &&
        this.liesOnRoute(fault, transfer),
    );
  }

  /** The most bytes a microsecond that these faults let through. */
  rateLimit(faults: TransferFault[]): number {
    const rates = faults.map(({ effect, rate = Infinity }) => (effect === 'stall' ? 0 : rate));
    return bytesPerMicrosecond(Math.min(...rates));
  }

  /** Copies words, with the effect of the first of these faults that corrupts them. */
  deliver(destination: View, source: View, faults: TransferFault[]): void {
    const effect = faults.find((fault) => corrupts(fault, source.length))?.effect;
    if (effect !== 'drop') destination.copyFrom(effect === 'stale' ? source.beforeLastWrite() : source);
    if (effect === 'zero') destination.fill(0);
    if (effect === 'nan') destination.fill(ALL_ONES);
    if (effect === 'shift') copyShifted(destination, source);
    if (effect === 'flip-bit') this.flipOneBit(destination);
    if (effect) destination.taint();
  }

  /** As `deliver`, for the bytes of a program. `earlier` is what the source held before it was last written. */
  deliverBytes(
    destination: Uint8Array,
    source: Uint8Array,
    earlier: Uint8Array,
    faults: TransferFault[],
  ): void {
    const effect = faults.find((fault) => corrupts(fault, source.length / WORD))?.effect;
    if (effect === 'zero') destination.fill(0);
    else if (effect === 'nan') destination.fill(0xff);
    else if (effect === 'shift') copyBytesShifted(destination, source);
    else if (effect !== 'drop') destination.set(effect === 'stale' ? earlier : source);
    if (effect !== 'flip-bit') return;
    const index = Math.floor(this.random() * destination.length);
    destination[index] = (destination[index] ?? 0) ^ (1 << Math.floor(this.random() * 8));
  }

  private flipOneBit(words: View): void {
    const word = words.subrange(Math.floor(this.random() * words.length), 1);
    if (word.opaque) return;
    const bit = Math.floor(this.random() * 32);
    word.fill(word.at(0) ^ (1 << bit));
  }

  /** A fault for peer traffic is in the part where that traffic turns round, or in one of the two GPUs. */
  private liesOnRoute({ at: faultyPart, traffic = 'all' }: TransferFault, { from, to }: Passage): boolean {
    const { topology } = this;
    const ends = [from, to];
    if (traffic === 'peer' && ends.some((id) => topology.part(id).kind !== 'gpu')) return false;
    if (faultyPart === undefined || ends.includes(faultyPart)) return true;
    if (!topology.route(from, to).hops.some((hop) => hop.to === faultyPart)) return false;
    if (traffic === 'all') return true;
    const aboveBoth = ends.every((id) => topology.ancestry(id).includes(faultyPart));
    return aboveBoth || topology.part(faultyPart).kind === 'node';
  }
}
