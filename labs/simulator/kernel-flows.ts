// What a kernel costs on a machine: its bytes, wherever they lie, and its arithmetic.
import { at } from '../basics/lists';
import { sum } from '../basics/statistics';
import { peakGflops } from '../machine/abilities';
import type { TransferFault } from '../machine/schema';
import { gpuId } from '../machine/topology';
import type { Access, Cost } from '../runtime/kernel';
import { WORD, type Memory } from '../runtime/memory';
import { REMOTE_UPDATE, SLICE_REACH } from './constants';
import type { Device } from './devices';
import type { MachineState } from './machine-state';
import type { Flow } from './scheduler';

/** One of a kernel's memory arguments. */
export interface KernelBuffer {
  type: Access;
  /** The part of the machine that holds it. */
  part: string;
  /** How much of it the kernel passes over. */
  bytes: number;
  reads: boolean;
  writes: boolean;
  /** The faults that hit what the kernel reads of it, and what the kernel writes to it. */
  readFaults: TransferFault[];
  writeFaults: TransferFault[];
}

export function kernelBuffer(
  state: MachineState,
  { type, memory, bytes = memory.bytes }: { type: Access; memory: Memory; bytes?: number },
  gpu: number,
): KernelBuffer {
  const { faults } = state;
  const here = gpuId(gpu);
  const part = state.partHolding(memory, gpu);
  const reads = type === 'read' || type === 'update';
  const writes = type === 'write' || type === 'update' || type === 'signal';
  return {
    type,
    part,
    bytes,
    reads,
    writes,
    readFaults: reads ? faults.hitting({ from: part, to: here, path: 'kernel', operation: 'read' }) : [],
    writeFaults: writes ? faults.hitting({ from: here, to: part, path: 'kernel', operation: 'write' }) : [],
  };
}

/** Microseconds that a kernel spends waiting for its farthest buffer. Only a read waits for the far end. */
export function loadLatency(
  { fabric }: MachineState,
  buffers: KernelBuffer[],
  cost: Cost,
  gpu: number,
): number {
  const here = gpuId(gpu);
  const roundTrips = buffers.map(({ reads, part }) => fabric.roundTrip(here, reads ? part : here));
  return Math.max(0, ...roundTrips) * (cost.dependentLoads ?? 1);
}

/** A chain of dependent loads is paid for as latency, and takes next to no bandwidth. */
const bytesMoved = ({ bytes }: KernelBuffer, cost: Cost) => (cost.dependentLoads ? WORD : bytes);

/** One flow for all the buffers in the GPU's own memory. */
function localFlows(
  state: MachineState,
  buffers: KernelBuffer[],
  cost: Cost,
  { gpu, share }: Device,
): Flow[] {
  const bytes = sum(buffers.map((buffer) => bytesMoved(buffer, cost) * (buffer.type === 'update' ? 2 : 1)));
  if (bytes <= 0) return [];
  const workingSet = sum(buffers.map((buffer) => bytesMoved(buffer, cost)));
  const uses = state.fabric.memory(gpuId(gpu), state.memoryWeight(gpu, workingSet, cost.efficiency ?? 1));
  const limit = at(uses, 0).resource.capacity * share * SLICE_REACH;
  return [{ bytes: state.noisy(bytes), uses, limit }];
}

/** A flow for each direction in which a kernel uses a buffer that lies across a link. */
function remoteFlows(state: MachineState, buffer: KernelBuffer, cost: Cost, here: string): Flow[] {
  const { fabric } = state;
  const { part, reads, writes } = buffer;
  const weight = reads && writes ? REMOTE_UPDATE : 1;
  const flow = (from: string, to: string, faults: TransferFault[]): Flow => ({
    bytes: state.noisy(bytesMoved(buffer, cost)),
    uses: [...fabric.links(from, to, weight), ...fabric.memory(part)],
    limit: state.faults.rateLimit(faults),
  });
  const flows: Flow[] = [];
  if (reads) flows.push(flow(part, here, buffer.readFaults));
  if (writes) flows.push(flow(here, part, buffer.writeFaults));
  return flows;
}

/** Arithmetic runs beside the loads, like one more flow, so the slower of the two sets the time. */
function arithmeticFlows(state: MachineState, { arithmetic }: Cost, { gpu, share }: Device): Flow[] {
  if (!arithmetic) return [];
  const { operations, double, efficiency, overhead = 0, occupancy = 1 } = arithmetic;
  const cores = state.fabric.cores(gpu);
  const card = state.card(gpu);
  const fp32OperationsEach = peakGflops(card) / peakGflops(card, double) / efficiency + overhead;
  const bytes = state.noisy(operations * fp32OperationsEach);
  return [{ bytes, uses: [{ resource: cores, weight: 1 }], limit: cores.capacity * share * occupancy }];
}

export function flowsOf(state: MachineState, buffers: KernelBuffer[], cost: Cost, device: Device): Flow[] {
  const here = gpuId(device.gpu);
  const local = buffers.filter(({ part }) => part === here);
  const remote = buffers.filter(({ part }) => part !== here);
  return [
    ...localFlows(state, local, cost, device),
    ...remote.flatMap((buffer) => remoteFlows(state, buffer, cost, here)),
    ...arithmeticFlows(state, cost, device),
  ];
}
