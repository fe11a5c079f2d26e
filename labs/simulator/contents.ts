// What an allocation holds, as runs of words. A run is real data or a stretch of a pattern, so a gigabyte can be
// filled, copied, added and checked in constant time, with the same answer as real bytes. A run may also be
// opaque: the output of arithmetic that was too large to carry out.
import { checkSameSize } from '../runtime/argument-checks';
import type { Words } from '../runtime/kernel';
import {
  addPatterns,
  advancePattern,
  comparePattern,
  mapPattern,
  NO_MISMATCH,
  sumOfPattern,
  wordAt,
  writePattern,
  type Mismatch,
  type Pattern,
} from '../runtime/pattern';

interface Run {
  length: number;
  /** Null is opaque. */
  holds: Pattern | Uint32Array | null;
  /** It was never written, or it comes of something that a fault has spoiled. */
  tainted: boolean;
}

/** Fresh memory holds leftovers, so code that counts on zeros goes wrong here as it would on a GPU. */
const LEFTOVER = 0xcdcd_cdcd;

function cut(run: Run, start: number, end: number): Run {
  const { holds, tainted } = run;
  if (end - start === run.length) return run;
  const part =
    holds instanceof Uint32Array ? holds.subarray(start, end) : holds && advancePattern(holds, start);
  return { length: end - start, holds: part, tainted };
}

function spell({ holds, length }: Run, into: Uint32Array = new Uint32Array(length)): Uint32Array {
  if (!holds)
    throw new Error('The simulator did not work out these numbers. Check large results on the GPU.');
  if (holds instanceof Uint32Array) into.set(holds);
  else writePattern(into, holds);
  return into;
}

const patternIn = ({ holds }: Run) => (holds instanceof Uint32Array ? null : holds);

function compare(run: Run, wanted: Pattern): Mismatch {
  const held = patternIn(run);
  if (!held) return comparePattern(spell(run), wanted);
  // Two different patterns may cross at some later word, which is not counted.
  const firstWrong = [0, 1].find(
    (index) => index < run.length && wordAt(held, index) !== wordAt(wanted, index),
  );
  return firstWrong === undefined ? NO_MISMATCH : { wrongWords: run.length - firstWrong, firstWrong };
}

function plus(a: Run, b: Run): Run {
  const first = patternIn(a);
  const second = patternIn(b);
  const tainted = a.tainted || b.tainted;
  if (first && second) return { ...a, tainted, holds: addPatterns(first, second) };
  const other = spell(b);
  return { ...a, tainted, holds: spell(a).map((word, index) => word + (other[index] ?? 0)) };
}

export class Contents {
  private runs: Run[];
  private runsBefore: Run[];

  constructor(readonly length: number) {
    this.runs = this.runsBefore = [{ holds: { first: LEFTOVER, step: 0 }, length, tainted: true }];
  }

  take(start: number, end: number): Run[] {
    const taken: Run[] = [];
    let position = 0;
    for (const run of this.runs) {
      if (position >= end) break;
      const from = Math.max(start - position, 0);
      const to = Math.min(end - position, run.length);
      if (from < to) taken.push(cut(run, from, to));
      position += run.length;
    }
    return taken;
  }

  put(start: number, end: number, runs: Run[]): void {
    this.runsBefore = this.runs;
    this.runs =
      end - start === this.length ? runs : this.take(0, start).concat(runs, this.take(end, this.length));
  }

  beforeLastWrite(): Contents {
    return Object.assign(new Contents(this.length), { runs: this.runsBefore });
  }
}

/** A window on an allocation. */
export class View implements Words {
  constructor(
    private readonly contents: Contents,
    private readonly start: number,
    readonly length: number,
  ) {}

  get opaque(): boolean {
    return this.runs().some(({ holds }) => !holds);
  }

  get tainted(): boolean {
    return this.runs().some(({ tainted }) => tainted);
  }

  subrange(offset: number, length: number): View {
    return new View(this.contents, this.start + offset, length);
  }

  /** A copy that belongs to no allocation. */
  detached(): View {
    const copy = new View(new Contents(this.length), 0, this.length);
    copy.copyFrom(this);
    return copy;
  }

  beforeLastWrite(): View {
    return new View(this.contents.beforeLastWrite(), this.start, this.length);
  }

  at(index: number): number {
    const [run] = this.contents.take(this.start + index, this.start + index + 1);
    return (run && (patternIn(run)?.first ?? spell(run)[0])) ?? LEFTOVER;
  }

  read(): Uint32Array {
    const words = new Uint32Array(this.length);
    this.each((run, index) => spell(run, words.subarray(index, index + run.length)));
    return words;
  }

  write(words: Uint32Array): void {
    checkSameSize({ bytes: 4 * this.length }, { bytes: words.byteLength });
    this.set(words.slice());
  }

  fill(word: number): void {
    this.set({ first: word >>> 0, step: 0 });
  }

  fillPattern(pattern: Pattern): void {
    this.set(pattern);
  }

  obscure(): void {
    this.set(null);
  }

  taint(): void {
    this.replace(this.runs().map((run) => ({ ...run, tainted: true })));
  }

  checkPattern(pattern: Pattern): Mismatch {
    const total = { ...NO_MISMATCH };
    this.each((run, index) => {
      const { wrongWords, firstWrong } = compare(run, advancePattern(pattern, index));
      total.wrongWords += wrongWords;
      if (wrongWords > 0) total.firstWrong = Math.min(total.firstWrong, index + firstWrong);
    });
    return total;
  }

  copyFrom(source: Words): void {
    this.replace((source as View).runs());
  }

  add(other: Words): void {
    const sums: Run[] = [];
    this.each((run, index) =>
      (other as View)
        .subrange(index, run.length)
        .each((piece, start) => sums.push(plus(cut(run, start, start + piece.length), piece))),
    );
    this.replace(sums);
  }

  map(times: number, plus: number): void {
    const turn = (run: Run) => {
      const held = patternIn(run);
      return held ? mapPattern(held, times, plus) : spell(run).map((word) => Math.imul(word, times) + plus);
    };
    this.replace(this.runs().map((run) => ({ ...run, holds: turn(run) })));
  }

  sum(): number {
    const add = (total: number, word: number) => (total + word) >>> 0;
    const sums = this.runs().map((run) => {
      const held = patternIn(run);
      return held ? sumOfPattern(held, run.length) : spell(run).reduce(add, 0);
    });
    return sums.reduce(add, 0);
  }

  private runs(): Run[] {
    return this.contents.take(this.start, this.start + this.length);
  }

  private each(visit: (run: Run, index: number) => unknown): void {
    let index = 0;
    for (const run of this.runs()) {
      visit(run, index);
      index += run.length;
    }
  }

  private set(holds: Run['holds']): void {
    this.replace([{ holds, length: this.length, tainted: false }]);
  }

  private replace(runs: Run[]): void {
    this.contents.put(this.start, this.start + this.length, runs);
  }
}
