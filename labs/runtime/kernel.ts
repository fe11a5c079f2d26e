import type { Memory } from './memory';
import type { Mismatch, Pattern } from './pattern';

/** `watch` is a flag that others write while the kernel runs, and `signal` is the writing of such a flag. */
export type Access = 'read' | 'write' | 'update' | 'watch' | 'signal';
export type Scalar = 'u32' | 'u64' | 'f32';

/** A kernel's parameters, in the order of its CUDA source. A test compares them with the PTX. */
export type Signature = Record<string, Access | Scalar>;

export type Arguments<S extends Signature, Buffer = Memory> = {
  [Name in keyof S]: S[Name] extends Scalar ? number : Buffer;
};

/** A buffer as a kernel's `reference` sees it. Only `read` and `write` cost time in proportion to its size. */
export interface Words {
  readonly length: number;
  subrange(offset: number, length: number): Words;
  at(index: number): number;
  read(): Uint32Array;
  write(words: Uint32Array): void;
  fill(word: number): void;
  fillPattern(pattern: Pattern): void;
  checkPattern(pattern: Pattern): Mismatch;
  copyFrom(source: Words): void;
  /** `add`, `map` and `sum` work on words as integers, which wrap round. */
  add(other: Words): void;
  /** Multiplies each word, and then adds to it. */
  map(times: number, plus: number): void;
  sum(): number;
}

export interface Cost {
  /** The share of the GPU's memory bandwidth that the kernel reaches. It passes over each buffer once. */
  efficiency?: number;
  /**
   * Its operations, whether they are FP64, and the share of the GPU's peak at which it does them. `overhead` is
   * what else each needs, counted in FP32 operations: it shows only where FP64 is quick. `occupancy` is the share
   * of the GPU that its threads can keep busy, if not all. Other kernels can use the rest.
   */
  arithmetic?: {
    operations: number;
    double?: boolean;
    efficiency: number;
    overhead?: number;
    occupancy?: number;
  };
  /** Loads that each wait for the last, and so each pay a round trip to the farthest buffer. */
  dependentLoads?: number;
  /** It runs at least this long. */
  microseconds?: number;
}

/** A CUDA kernel, and what the simulator needs to stand in for it. */
export interface Kernel<S extends Signature = Signature> {
  name: string;
  /** Its source is native/kernels/<module>.cu. */
  module: string;
  signature: S;
  cost(args: Arguments<S>): Cost;
  /** For a kernel that spins: it ends once this holds, or at the deadline. */
  waitsFor?(args: Arguments<S, Words>): { condition(): boolean; deadlineMicroseconds: number };
  /** What the kernel does to its buffers, applied when it ends. */
  reference(args: Arguments<S, Words>): void;
  /**
   * Its reference works number by number, so the simulator runs it on small inputs only. Of large ones it keeps
   * just whether they are tainted: a `compute` kernel passes that on, and a `check` kernel counts it in `report`.
   */
  numeric?: 'compute' | 'check';
}

export function defineKernel<const S extends Signature>(kernel: Kernel<S>): Kernel<S> {
  return kernel;
}

export type BoundArgument =
  { name: string; type: Scalar; value: number } | { name: string; type: Access; memory: Memory };

/** Arguments in the kernel's own order, each with its declared type. */
export function bindArguments<S extends Signature>(kernel: Kernel<S>, args: Arguments<S>): BoundArgument[] {
  return Object.entries(kernel.signature).map(([name, type]) =>
    type === 'u32' || type === 'u64' || type === 'f32'
      ? { name, type, value: args[name] as number }
      : { name, type, memory: args[name] as Memory },
  );
}

/** What native/kernels/report.cuh does to a check's two words. */
export function addToReport(report: Words, { wrongWords, firstWrong }: Mismatch): void {
  report.write(Uint32Array.of(report.at(0) + wrongWords, Math.min(report.at(1), firstWrong)));
}
