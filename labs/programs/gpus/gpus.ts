// What a program's CUDA calls are carried out by: simulated GPUs, or real ones.
import type { Machine } from '../../machine/schema';
import type { Memory } from '../../runtime/memory';
import type { ProgramRuntime } from '../../runtime/program-runtime';
import type { Advice, GpuEvent } from '../../runtime/runtime';
import type { DeviceAttribute } from '../definition/cuda-constants';
import type { AccessMode } from '../definition/layout';
import type { Problem, Problems } from '../definition/problems';
import type { Location } from '../definition/program';
import type { KernelFault, LaunchRequest } from '../kernel/context';
import type { Launch } from '../kernel/launch';
import type { Clock, Device, Operation, ProgramStream } from '../races/operation';
import type { AddressSpace } from '../sandbox/address-space';
import type { Allocation, Stretch } from '../sandbox/allocation';
import type { Heap } from '../sandbox/heap';
import type { Sandbox } from '../sandbox/sandbox';
import type { WorkLimits } from '../sandbox/work-limits';
import type { Timeline } from './timeline';

/** The parts of a running program that its GPUs work on. */
export interface Surroundings {
  machine: Machine;
  sandbox: Sandbox;
  addresses: AddressSpace;
  heap: Heap;
  limits: WorkLimits;
  problems: Problems;
  timeline: Timeline;
  /** What the host has waited for. */
  hostClock: Clock;
}

export type AllocationRequest = Omit<Allocation, 'start'>;

/** A kernel that has begun, and waits for a flag. */
export interface WaitingKernel {
  /** Goes up whenever it does something that another might be waiting for. */
  readonly changes: number;
  /** Gives true once it has ended. */
  resume(): boolean;
  /** Gives the problem, if nothing that it can do by itself will free it. */
  deadlock(): Problem | undefined;
}

export interface Gpus {
  readonly runtime: ProgramRuntime;
  /** The kernel that is running in the sandbox at this moment. */
  readonly running?: Launch;
  /** What has ended a kernel. The host learns of it at its next wait. */
  readonly fault?: KernelFault;

  /** Microseconds on the program's clock. */
  now(): number;
  sleep(microseconds: number): void;

  attribute(name: DeviceAttribute, device: Device): number;
  driverVersion(): number;
  /** How much more the program may allocate on a device, and how much that has. */
  memoryInfo(device: Device): { free: number; total: number };

  allocate(request: AllocationRequest, device: Device): Allocation;
  register(address: number, bytes: number, device: Device): Memory;
  free(allocation: Allocation): void;
  /** A device's own copy of a __device__ variable, by its index in the program's list. */
  variable(index: number, device: Device): Allocation;

  /** Records an event now. `spare` is one that nothing will wait for again, and that may be used. */
  record(stream: ProgramStream, spare?: GpuEvent): GpuEvent;
  copy(operation: Operation, destination: Stretch, source: Stretch): void;
  set(operation: Operation, destination: Stretch, byte: number): void;
  prefetch(operation: Operation, pages: Stretch, to?: Device): void;
  /** With no device, it is about the CPU. */
  advise(pages: Stretch, advice: Advice, change: 'set' | 'unset', about?: Device): void;
  launch(operation: Operation, request: LaunchRequest): WaitingKernel | undefined;

  /** The host is about to touch pinned or managed memory. Gives whether it need not say so again for that page. */
  hostTouches(stretch: Required<Stretch>, mode: AccessMode, at?: Location): boolean;
  /** The host copies or sets so many bytes by itself. */
  hostMoves(bytes: number): void;
  /** After each wait by the host. */
  hostWaited(): void;

  /** Once the program has ended: completes the timeline. */
  finish(
    streams: ProgramStream[],
    ended: 'by-itself' | 'stopped',
  ): { notes: string[]; simulatedOnly?: string };
}
