// What a launch is given, and what it shares with the launches before it.
import type { FaultyCopy, LaunchShape } from '../../runtime/program-runtime';
import type { RuntimeErrorName } from '../definition/cuda-constants';
import type { Problems } from '../definition/problems';
import type { CompiledKernel } from '../definition/program';
import type { Device } from '../races/operation';
import type { AddressSpace } from '../sandbox/address-space';
import type { Allocation } from '../sandbox/allocation';
import type { Heap } from '../sandbox/heap';
import type { Sandbox } from '../sandbox/sandbox';
import type { WorkLimits } from '../sandbox/work-limits';
import type { Contents } from './contents';

export interface LaunchRequest extends LaunchShape {
  kernel: CompiledKernel;
  /** Each argument's bytes, as they were at the call. */
  args: Uint8Array[];
}

export interface KernelContext {
  sandbox: Sandbox;
  addresses: AddressSpace;
  heap: Heap;
  limits: WorkLimits;
  problems: Problems;
  contents: Contents;
  /** Counts up each time that any thread starts or resumes, and so dates every access. */
  turn: number;
  /** A device's own copy of a __device__ variable, by its index in the program's list. */
  variable(index: number, device: Device): Allocation;
  faultyAccess(allocation: Allocation, device: Device, access: 'read' | 'write'): FaultyCopy | undefined;
}

/** Ends a kernel as a GPU would. From the next wait on, every CUDA call returns this error. */
export class KernelFault extends Error {
  constructor(
    readonly errorName: RuntimeErrorName,
    cause: string,
  ) {
    super(cause);
  }
}
