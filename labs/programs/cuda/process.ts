// All that a running program has, which its calls read and change.
import { WORD } from '../../runtime/memory';
import type { LaunchShape } from '../../runtime/program-runtime';
import { ADDRESS_SPACE_BYTES } from '../definition/layout';
import { callError } from '../definition/problems';
import type { CompiledKernel, Site } from '../definition/program';
import type { Gpus, Surroundings } from '../gpus/gpus';
import type { Device } from '../races/operation';
import { NULL_BYTES } from '../sandbox/address-space';
import type { CallErrors } from './call-errors';
import type { Devices } from './devices';
import type { HostWaits } from './host-waits';
import type { Queued, Stream, Streams } from './streams';

export interface ProgramEvent {
  device: Device;
  timed: boolean;
  latest?: Queued;
}

/** What stands between <<< and >>>. */
export interface LaunchConfiguration extends LaunchShape {
  stream: number;
  site?: Site;
}

export interface Process extends Surroundings {
  args: string[];
  gpus: Gpus;
  devices: Devices;
  streams: Streams;
  waits: HostWaits;
  errors: CallErrors;
  /** The call that is under way. */
  at?: Site;

  /** By the number that the program holds for each. */
  streamHandles: Map<number, Stream>;
  eventHandles: Map<number, ProgramEvent>;
  nextHandle: number;
  /** By the host's address for each. A variable is given by its index in the program's list. */
  kernels: Map<number, CompiledKernel>;
  symbols: Map<number, number>;
  /** The dynamic shared memory that a kernel has been allowed, by its name and its device's number. */
  sharedAllowed: Map<string, number>;
  configurations: LaunchConfiguration[];
  /** Where the launch that is under way was written. The call itself is made by code that clang generates. */
  launchedAt?: Site;
  /** The size for the allocation that is about to be made, if the program gave it in 8 bytes. */
  wideSize?: number;
  /** The first allocation of no bytes. */
  emptyAllocation?: Site;
  /** Addresses of the texts that have been given to the program. */
  texts: Map<string, number>;
  openRanges: { end?: number }[];
  /** How often in a row the host has read one flag, with nothing else happening. */
  hostPolls: { address: number; count: number };
  randomState: number;
}

/** One of the program's imports. It gets what WebAssembly passes, so a size may come as a negative number. */
export type Call<Result = void> = (process: Process, ...args: number[]) => Result;

export const unsigned = (value: number) => value >>> 0;

/** For a pointer that a call reads or writes through. */
export function checkedAddress(address: number, bytes = WORD): number {
  if (address >= NULL_BYTES && address + bytes <= ADDRESS_SPACE_BYTES) return address;
  throw callError(
    'cudaErrorInvalidValue',
    'it was given a null or wild pointer. To get a result, pass the address of a variable',
  );
}

export function giveResult({ sandbox }: Process, address: number, value: number | boolean): void {
  sandbox.setWord(checkedAddress(address), Number(value));
}
