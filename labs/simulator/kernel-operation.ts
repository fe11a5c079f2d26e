// What a kernel costs on a machine, and what it does to memory when it ends.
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
import { WORD } from '../runtime/memory';
import { GPU, REMOTE_UPDATE, SLICE_REACH, WORKED_OUT } from './constants';
import type { View } from './contents';
import type { Device } from './devices';
import type { MachineState } from './machine-state';
import type { Flow, Operation } from './scheduler';

interface Buffer {
  name: string;
  type: Access;
  place: string;
  view: View;
  /** The faults on the way in and on the way out. Absent for a way that the kernel does not use. */
  reads?: TransferFault[];
  writes?: TransferFault[];
}

function flowsOf(hardware: MachineState, buffers: Buffer[], cost: Cost, { gpu, share }: Device): Flow[] {
  const { fabric, faults } = hardware;
  const here = gpuId(gpu);
  const { efficiency = 1, dependentLoads, arithmetic } = cost;
  const bytesOf = ({ view }: Buffer) => (dependentLoads ? WORD : view.length * WORD);
  const flows: Flow[] = [];

  const local = buffers.filter(({ place }) => place === here);
  const passed = sum(local.map((buffer) => bytesOf(buffer) * (buffer.type === 'update' ? 2 : 1)));
  if (passed > 0) {
    const uses = fabric.memory(here, hardware.memoryWeight(gpu, sum(local.map(bytesOf)), efficiency));
    const limit = Math.min(...uses.map(({ resource }) => resource.capacity * share * SLICE_REACH));
    flows.push({ bytes: hardware.noisy(passed), uses, limit });
  }
  for (const buffer of buffers.filter(({ place }) => place !== here)) {
    const { place, reads, writes } = buffer;
    for (const [from, to, hits] of [
      [place, here, reads],
      [here, place, writes],
    ] as const) {
      const uses = [...fabric.links(from, to, reads && writes ? REMOTE_UPDATE : 1), ...fabric.memory(place)];
      if (hits) flows.push({ bytes: hardware.noisy(bytesOf(buffer)), uses, limit: faults.limit(hits) });
    }
  }
  if (arithmetic) {
    // Arithmetic runs beside the loads, like one more flow, so the slower of the two sets the time.
    const cores = fabric.cores(gpu);
    const card = hardware.card(gpu);
    const slowness =
      peakGflops(card) / peakGflops(card, arithmetic.double) / arithmetic.efficiency +
      (arithmetic.overhead ?? 0);
    const uses = [{ resource: cores, weight: 1 }];
    flows.push({
      bytes: hardware.noisy(arithmetic.operations * slowness),
      uses,
      limit: cores.capacity * share,
    });
  }
  return flows;
}

/** Runs a numeric kernel's reference if that is cheap. Taint is passed on either way. */
function workOut(kernel: Kernel, cost: Cost, buffers: Buffer[], reference: () => void): void {
  const data = buffers.filter(({ name }) => kernel.numeric === 'compute' || name !== 'report');
  const tainted = data.some(({ reads, view }) => reads && view.tainted);
  const small =
    (cost.arithmetic?.operations ?? 0) <= WORKED_OUT.operations &&
    data.every(({ reads, view }) => view.length * WORD <= WORKED_OUT.bytes && !(reads && view.opaque));
  if (small) reference();
  for (const { view, writes } of buffers) {
    if (!writes) continue;
    if (kernel.numeric === 'check') {
      if (!small && tainted) addToReport(view, { wrongWords: 1, firstWrong: 0 });
      continue;
    }
    if (!small) view.obscure();
    if (tainted) view.taint();
  }
}

/** The kernel works on what the faults let it see, and then they have their way with what it wrote. */
function throughFaults({ faults }: MachineState, buffers: Buffer[], run: (seen: Buffer[]) => void): void {
  // Stale output is what the kernel would have written from its earlier inputs.
  const stale = buffers.flatMap(({ writes = [] }) => writes.filter(({ effect }) => effect === 'stale'));
  const seen = buffers.map((buffer) => {
    const { view, reads, writes } = buffer;
    const incoming = reads ? [...reads, ...stale] : [];
    if (incoming.length === 0 && !writes?.length) return buffer;
    const copy = view.detached();
    if (incoming.some(({ effect }) => effect === 'drop')) copy.fill(0xffff_ffff);
    faults.deliver(copy, view, incoming);
    return { ...buffer, view: copy };
  });
  run(seen);
  seen.forEach(({ view, writes }, index) => {
    const real = buffers[index]?.view ?? view;
    if (writes && view !== real)
      faults.deliver(
        real,
        view,
        writes.filter((fault) => !stale.includes(fault)),
      );
  });
}

export function kernelOperation<S extends Signature>(
  hardware: MachineState,
  kernel: Kernel<S>,
  args: Arguments<S>,
  processor: Device,
): Operation {
  const { fabric, faults, memories } = hardware;
  const here = gpuId(processor.gpu);
  const all = bindArguments(kernel, args).flatMap((arg): Buffer | [] => {
    if (!('memory' in arg)) return [];
    const { name, type, memory } = arg;
    const place = hardware.placeOf(memory, processor.gpu);
    const buffer: Buffer = { name, type, place, view: memories.view(memory) };
    if (type === 'read' || type === 'update') {
      buffer.reads = faults.hitting({ from: place, to: here, path: 'kernel', operation: 'read' });
    }
    if (type !== 'read' && type !== 'watch') {
      buffer.writes = faults.hitting({ from: here, to: place, path: 'kernel', operation: 'write' });
    }
    return buffer;
  });
  const argumentsOf = (buffers: Buffer[]) => {
    const views: Record<string, unknown> = { ...args };
    for (const { name, view } of buffers) views[name] = view;
    return views as Arguments<S, Words>;
  };

  const cost = kernel.cost(args);
  const moved = all.filter(({ type }) => type !== 'watch');
  const wait = kernel.waitsFor?.(argumentsOf(all));
  // Only a read waits for the far end.
  const farthest = Math.max(
    0,
    ...moved.map(({ reads, place }) => fabric.roundTrip(here, reads ? place : here)),
  );
  const waits = (cost.microseconds ?? 0) + (wait?.deadlineMicroseconds ?? 0);
  return {
    delay: hardware.noisy(GPU.kernel + farthest * (cost.dependentLoads ?? 1)) + waits,
    interruptedBy: wait && (() => wait.condition()),
    flows: flowsOf(hardware, moved, cost, processor),
    finish: () =>
      throughFaults(hardware, all, (seen) => {
        const reference = () => kernel.reference(argumentsOf(seen));
        if (kernel.numeric) workOut(kernel, cost, seen, reference);
        else reference();
      }),
  };
}
