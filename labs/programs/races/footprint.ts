import { ATOMIC, POLL, READ, WRITE, writes, type AccessMode } from '../definition/layout';
import type { Site } from '../definition/program';
import type { Allocation } from '../sandbox/allocation';
import type { ByteSet } from './byte-set';
import type { Operation } from './operation';

/** The bytes of one buffer that an operation touches in one way. A kernel has one for each line that touches it. */
export interface Footprint {
  operation: Operation;
  allocation: Allocation;
  mode: AccessMode;
  bytes: ByteSet;
  /** In a kernel: the access itself. */
  site?: Site;
}

type Use = Pick<Footprint, 'mode' | 'site'>;

const isPlain = (mode: AccessMode) => mode === READ || mode === WRITE;

/** Flags and atomics are meant to be used from two sides at once. A copy may set a flag that a kernel polls. */
export function conflict(a: AccessMode, b: AccessMode): boolean {
  if (a === POLL || b === POLL) return false;
  return (writes(a) || writes(b)) && (isPlain(a) || isPlain(b));
}

/** Whether `reader` waits for, or acts on, what `writer` sets. That orders the two as an event would. */
export function waitsFor(reader: Use, writer: Use): boolean {
  if (reader.mode === POLL) return writes(writer.mode);
  return (
    reader.mode === ATOMIC && Boolean(reader.site?.resultUsed) && writes(writer.mode) && !isPlain(writer.mode)
  );
}
