// What a kernel costs on a machine, and what it does to memory when it ends.
import { at } from '../basics/lists';
import { sum } from '../basics/statistics';
import { peakGflops } from '../machine/abilities';
import type { TransferFault } from '../machine/schema';
import { gpuId } from '../machine/topology';
import {
  addToReport,
  bindArguments,
  type Access,
  type Arguments,
  type Cost,
  type Kernel,
  type Signature,
  type Words,
} from '../runtime/kernel';
import { WORD, type Memory } from '../runtime/memory';
import { GPU, MAX_COMPUTED, REMOTE_UPDATE, SLICE_REACH } from './constants';
import type { View } from './contents';
import type { Device } from './devices';
import { ALL_ONES, type Faults } from './faults';
import type { MachineState } from './machine-state';
import type { Flow, Operation } from './scheduler';

/** One of a kernel's memory arguments. */
interface Buffer {
  name: string;
  type: Access;
  /** The part of the machine that holds it. */
  part: string;
  view: View;
  reads: boolean;
  writes: boolean;
  /** The faults that hit what the kernel reads of it, and what the kernel writes to it. */
  readFaults: TransferFault[];
  writeFaults: TransferFault[];
}

function bufferOf(
  state: MachineState,
  { name, type, memory }: { name: string; type: Access; memory: Memory },
  gpu: number,
): Buffer {
  const { faults } = state;
  const here = gpuId(gpu);
  const part = state.partHolding(memory, gpu);
  const reads = type === 'read' || type === 'update';
  const writes = type === 'write' || type === 'update' || type === 'signal';
  return {
    name,
    type,
    part,
    view: state.allocations.view(memory),
    reads,
    writes,
    readFaults: reads ? faults.hitting({ from: part, to: here, path: 'kernel', operation: 'read' }) : [],
    writeFaults: writes ? faults.hitting({ from: here, to: part, path: 'kernel', operation: 'write' }) : [],
  };
}

/** The arguments as a kernel's reference takes them, with each buffer's contents in place of its handle. */
function withViews<S extends Signature>(args: Arguments<S>, buffers: Buffer[]): Arguments<S, Words> {
  const replaced: Record<string, unknown> = { ...args };
  for (const { name, view } of buffers) replaced[name] = view;
  return replaced as Arguments<S, Words>;
}

/** Microseconds that a kernel spends waiting for its farthest buffer. Only a read waits for the far end. */
function loadLatency({ fabric }: MachineState, buffers: Buffer[], cost: Cost, gpu: number): number {
  const here = gpuId(gpu);
  const roundTrips = buffers.map(({ reads, part }) => fabric.roundTrip(here, reads ? part : here));
  return Math.max(0, ...roundTrips) * (cost.dependentLoads ?? 1);
}

/** A chain of dependent loads is paid for as latency, and takes next to no bandwidth. */
const bytesMoved = ({ view }: Buffer, cost: Cost) => (cost.dependentLoads ? WORD : view.length * WORD);

/** One flow for all the buffers in the GPU's own memory. */
function localFlows(state: MachineState, buffers: Buffer[], cost: Cost, { gpu, share }: Device): Flow[] {
  const bytes = sum(buffers.map((buffer) => bytesMoved(buffer, cost) * (buffer.type === 'update' ? 2 : 1)));
  if (bytes <= 0) return [];
  const workingSet = sum(buffers.map((buffer) => bytesMoved(buffer, cost)));
  const uses = state.fabric.memory(gpuId(gpu), state.memoryWeight(gpu, workingSet, cost.efficiency ?? 1));
  const limit = at(uses, 0).resource.capacity * share * SLICE_REACH;
  return [{ bytes: state.noisy(bytes), uses, limit }];
}

/** A flow for each direction in which a kernel uses a buffer that lies across a link. */
function remoteFlows(state: MachineState, buffer: Buffer, cost: Cost, here: string): Flow[] {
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
  const { operations, double, efficiency, overhead = 0 } = arithmetic;
  const cores = state.fabric.cores(gpu);
  const card = state.card(gpu);
  const fp32OperationsEach = peakGflops(card) / peakGflops(card, double) / efficiency + overhead;
  const bytes = state.noisy(operations * fp32OperationsEach);
  return [{ bytes, uses: [{ resource: cores, weight: 1 }], limit: cores.capacity * share }];
}

function flowsOf(state: MachineState, buffers: Buffer[], cost: Cost, device: Device): Flow[] {
  const here = gpuId(device.gpu);
  const local = buffers.filter(({ part }) => part === here);
  const remote = buffers.filter(({ part }) => part !== here);
  return [
    ...localFlows(state, local, cost, device),
    ...remote.flatMap((buffer) => remoteFlows(state, buffer, cost, here)),
    ...arithmeticFlows(state, cost, device),
  ];
}

/** Runs a numeric kernel's reference if that is cheap. Taint passes from inputs to outputs either way. */
function runNumeric(kernel: Kernel, cost: Cost, buffers: Buffer[], runReference: () => void): void {
  const data = buffers.filter(({ name }) => kernel.numeric === 'compute' || name !== 'report');
  const tainted = data.some(({ reads, view }) => reads && view.tainted);
  const computable =
    (cost.arithmetic?.operations ?? 0) <= MAX_COMPUTED.operations &&
    data.every(({ reads, view }) => view.length * WORD <= MAX_COMPUTED.bytes && !(reads && view.opaque));
  if (computable) runReference();

  for (const { view } of buffers.filter(({ writes }) => writes)) {
    if (kernel.numeric === 'check') {
      if (!computable && tainted) addToReport(view, { wrongWords: 1, firstWrong: 0 });
    } else {
      if (!computable) view.makeOpaque();
      if (tainted) view.taint();
    }
  }
}

/** A buffer that a fault hits is replaced by a copy, which holds what the kernel would read of it. */
function asKernelSees(faults: Faults, buffer: Buffer, staleWrites: TransferFault[]): Buffer {
  const incoming = buffer.reads ? [...buffer.readFaults, ...staleWrites] : [];
  if (incoming.length === 0 && buffer.writeFaults.length === 0) return buffer;
  const copy = buffer.view.detached();
  if (incoming.some(({ effect }) => effect === 'drop')) copy.fill(ALL_ONES);
  faults.deliver(copy, buffer.view, incoming);
  return { ...buffer, view: copy };
}

/** Faults act on what the kernel reads, then it computes, and then faults act on what it wrote. */
function computeWithFaults(faults: Faults, buffers: Buffer[], compute: (seen: Buffer[]) => void): void {
  // Stale output is what the kernel would have written from its earlier inputs, so that fault acts on the reads.
  const staleWrites = buffers.flatMap(({ writeFaults }) =>
    writeFaults.filter(({ effect }) => effect === 'stale'),
  );
  const seen = buffers.map((buffer) => asKernelSees(faults, buffer, staleWrites));
  compute(seen);
  buffers.forEach(({ view, writes, writeFaults }, index) => {
    const written = at(seen, index).view;
    if (!writes || written === view) return;
    const outgoing = writeFaults.filter(({ effect }) => effect !== 'stale');
    faults.deliver(view, written, outgoing);
  });
}

export function kernelOperation<S extends Signature>(
  state: MachineState,
  kernel: Kernel<S>,
  args: Arguments<S>,
  device: Device,
): Operation {
  const buffers = bindArguments(kernel, args)
    .filter((argument) => 'memory' in argument)
    .map((argument) => bufferOf(state, argument, device.gpu));
  const moved = buffers.filter(({ type }) => type !== 'watch');
  const cost = kernel.cost(args);
  const spin = kernel.waitsFor?.(withViews(args, buffers));
  const spinning = (cost.microseconds ?? 0) + (spin?.deadlineMicroseconds ?? 0);

  function compute(seen: Buffer[]): void {
    const runReference = () => kernel.reference(withViews(args, seen));
    if (kernel.numeric) runNumeric(kernel, cost, seen, runReference);
    else runReference();
  }

  return {
    delay: state.noisy(GPU.kernel + loadLatency(state, moved, cost, device.gpu)) + spinning,
    interruptedBy: spin && (() => spin.condition()),
    flows: flowsOf(state, moved, cost, device),
    finish: () => computeWithFaults(state.faults, buffers, compute),
  };
}
