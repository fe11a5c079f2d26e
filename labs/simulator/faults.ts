// Which of a machine's faults hit some bytes on their way, and what that does to them.
import type { TransferFault } from '../machine/schema';
import type { Topology } from '../machine/topology';
import { WORD } from '../runtime/memory';
import { BYTES_PER_FLIP, WORDS_SHIFTED } from './constants';
import type { View } from './contents';

/** One leg of some bytes' journey. It is a read if the GPU that asked for it is at `to`. */
export interface Transfer {
  from: string;
  to: string;
  path: 'engine' | 'kernel';
  operation: 'read' | 'write';
}

export class Faults {
  private readonly all: TransferFault[];

  constructor(
    private readonly topology: Topology,
    private readonly random: () => number,
  ) {
    this.all = topology.machine.faults.filter(
      (fault) => fault.effect !== 'clock-cap' && fault.effect !== 'busy',
    );
  }

  hitting(passage: Transfer): TransferFault[] {
    const { from, to, path, operation } = passage;
    return this.all.filter(
      (fault) =>
        from !== to &&
        (fault.from ?? from) === from &&
        (fault.path ?? path) === path &&
        (fault.operation ?? operation) === operation &&
        this.liesOn(fault, passage),
    );
  }

  /** Bytes a microsecond. */
  limit(faults: TransferFault[]): number {
    return Math.min(...faults.map(({ effect, rate = Infinity }) => (effect === 'stall' ? 0 : 1000 * rate)));
  }

  /** Copies, as the faults let the words through. */
  deliver(target: View, source: View, faults: TransferFault[]): void {
    const { length } = source;
    const harms = ({ effect }: TransferFault) =>
      effect !== 'slow' && (effect !== 'flip-bit' || length * WORD >= BYTES_PER_FLIP);
    const effect = faults.find(harms)?.effect;
    if (effect !== 'drop') target.copyFrom(effect === 'stale' ? source.beforeLastWrite() : source);
    if (effect === 'zero') target.fill(0);
    // A PCIe read that nobody answers gives all ones, which as a float is NaN.
    if (effect === 'nan') target.fill(0xffff_ffff);
    if (effect === 'shift' && length > 1) {
      const by = Math.min(WORDS_SHIFTED, length - 1);
      target.subrange(0, length - by).copyFrom(source.subrange(by, length - by));
      target.subrange(length - by, by).copyFrom(source.subrange(0, by));
    }
    if (effect === 'flip-bit') {
      const word = target.subrange(Math.floor(this.random() * length), 1);
      if (!word.opaque) word.fill(word.at(0) ^ (1 << Math.floor(this.random() * 32)));
    }
    if (effect) target.taint();
  }

  /** A fault for peer traffic is in the part where that traffic turns round, or in one of the two GPUs. */
  private liesOn({ at, traffic = 'all' }: TransferFault, { from, to }: Transfer): boolean {
    const { topology } = this;
    const passed = [from, ...topology.route(from, to).hops.map((hop) => hop.to)];
    if (traffic === 'all') return at === undefined || passed.includes(at);
    if ([from, to].some((id) => topology.part(id).kind !== 'gpu')) return false;
    if (at === undefined || at === from || at === to) return true;
    const above = [from, to].map((id) => topology.ancestry(id).includes(at));
    return passed.includes(at) && (above.every(Boolean) || topology.part(at).kind === 'node');
  }
}
