// The order that a program has given to its work. Each operation carries a vector clock of all that is sure to come
// before it, whatever the GPUs' timing.
import type { Stream } from '../../runtime/runtime';
import type { Location } from '../definition/program';

/** By the index of a stream: how many of its operations are sure to be done. */
export type Clock = number[];

/** A GPU or a slice, as a program sees it. */
export interface Device {
  /** The program's number for it, and the runtime's. */
  number: number;
  ordinal: number;
  /** Its GPU's index in the machine's list. */
  gpu: number;
  multiprocessors: number;
  name: string;
  /** The numbers of the devices whose memory it has been given access to. */
  peers: Set<number>;
}

export interface ProgramStream {
  index: number;
  /** Such as "stream 2 of GPU 1". */
  name: string;
  /** Its name on the timeline. */
  lane: string;
  device: Device;
  handle: Stream;
}

export interface Operation {
  stream: ProgramStream;
  /** Its number in its stream, from 1. */
  tick: number;
  clock: Clock;
  /** Such as "the copy" or "the kernel add". */
  description: string;
  /** The call that queued it. */
  at?: Location;
}

export const isAfter = (clock: Clock, { stream, tick }: Operation) => (clock[stream.index] ?? 0) >= tick;

/** From now on, `clock` knows all that `other` does. */
export function join(clock: Clock, other: Clock): void {
  for (let index = 0; index < other.length; index++)
    clock[index] = Math.max(clock[index] ?? 0, other[index] ?? 0);
}
