// What a kernel of a learner's program costs, from the bytes and instructions that were counted as it ran.
import { clockOf, peakGflops } from '../machine/abilities';
import { gpuId } from '../machine/topology';
import type { Cost } from '../runtime/kernel';
import type { KernelTrace, Transfer } from '../runtime/program-runtime';
import { GPU, TRACED_KERNEL } from './constants';
import type { Device } from './devices';
import { flowsOf, kernelBuffer, loadLatency, type KernelBuffer } from './kernel-flows';
import type { MachineState } from './machine-state';
import type { Operation } from './scheduler';

const WARP = 32;

/** A GPU caches its own memory, so each byte moves once. What lies across a link moves whenever it is asked for. */
function buffersOf(state: MachineState, trace: KernelTrace, gpu: number): KernelBuffer[] {
  const merged = new Map<string, KernelBuffer>();
  for (const { memory, writes, distinctBytes, requestedBytes } of trace.buffers) {
    const part = state.partHolding(memory, gpu);
    const bytes = part === gpuId(gpu) ? distinctBytes : requestedBytes;
    const type = writes ? 'write' : 'read';
    const key = `${part} ${type}`;
    merged.set(key, kernelBuffer(state, { type, memory, bytes: bytes + (merged.get(key)?.bytes ?? 0) }, gpu));
  }
  return [...merged.values()];
}

/** A grid with too few blocks or threads is held back by each thread's own pace, and leaves most of the GPU idle. */
function arithmeticOf(state: MachineState, trace: KernelTrace, { gpu, share }: Device): Cost['arithmetic'] {
  const { blocks, threadsPerBlock, residentBlocks, fp64Instructions } = trace;
  const { arithmeticEfficiency, instructionCycles, loadCycles, blockCycles } = TRACED_KERNEL;
  const card = state.card(gpu);
  const multiprocessors = Math.round(card.multiprocessors * share);
  const lanes = (peakGflops(card) * 1000) / (2 * card.multiprocessors * clockOf(card));

  const instructions = trace.instructions + fp64Instructions;
  const fp64Turns = (fp64Instructions * peakGflops(card)) / peakGflops(card, true);
  const wholeWarps = (Math.ceil(threadsPerBlock / WARP) * WARP) / threadsPerBlock;
  // A multiprocessor's cache serves one line in a cycle.
  const turns = Math.max(1, instructions + trace.extraCacheLines * lanes, fp64Turns) * wholeWarps;
  const cyclesIfFull = turns / (lanes * multiprocessors * arithmeticEfficiency);

  const blocksEach = Math.ceil(blocks / multiprocessors);
  const cyclesOfBusiest = (cyclesIfFull * multiprocessors * blocksEach) / blocks;
  const cyclesOfThread =
    (instructions * instructionCycles + trace.loads * loadCycles) / (blocks * threadsPerBlock);
  const waves = Math.ceil(blocksEach / residentBlocks);
  const cycles = Math.max(
    cyclesOfBusiest,
    waves * (cyclesOfThread + trace.pausedCycles),
    blocksEach * blockCycles,
  );
  return { operations: 2 * turns, efficiency: arithmeticEfficiency, occupancy: cyclesIfFull / cycles };
}

function transferOf({ part, writes, bytes }: KernelBuffer, here: string): Transfer {
  return { route: writes ? { from: here, to: part } : { from: part, to: here }, bytes };
}

export function tracedKernelOperation(state: MachineState, trace: KernelTrace, device: Device): Operation {
  const here = gpuId(device.gpu);
  const buffers = buffersOf(state, trace, device.gpu);
  const cost = { efficiency: TRACED_KERNEL.memoryEfficiency, arithmetic: arithmeticOf(state, trace, device) };
  return {
    delay: state.noisy(GPU.kernel + loadLatency(state, buffers, cost, device.gpu)),
    flows: flowsOf(state, buffers, cost, device),
    transfers: buffers.filter(({ part }) => part !== here).map((buffer) => transferOf(buffer, here)),
    finish: () => undefined,
  };
}
