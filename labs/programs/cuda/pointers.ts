// What the pointers that a program gives to CUDA point to.
import { formatBytes } from '../../basics/units';
import { at } from '../../basics/lists';
import { LIMITS } from '../definition/limits';
import { callError, Fatal, lineOf, type Problem } from '../definition/problems';
import { NULL_BYTES } from '../sandbox/address-space';
import { describeAllocation, holds, type Allocation, type Stretch } from '../sandbox/allocation';
import { unsigned, type Process } from './process';

/** Reports a mistake that CUDA itself answers only with an error code, and gives that error. */
export function refused({ problems, at }: Process, problem: Problem, cause: string) {
  problems.report(problem.code, [at], () => problem);
  return callError('cudaErrorInvalidValue', cause);
}

export function usedAfterFree(process: Process, allocation: Allocation, doing: string) {
  const { at } = process;
  const other = allocation.freed?.at;
  const message = `This ${doing} ${describeAllocation(allocation, at)}, which was freed at ${lineOf(other, at)}. It may belong to something else by now. Free a buffer once, after its last use.`;
  return refused(process, { code: 'use-after-free', message, other }, 'the memory has been freed');
}

function beyond(
  allocation: Allocation,
  { address, bytes }: Stretch,
  doing: string,
  { at }: Process,
): Problem {
  const offset = address - allocation.start;
  const from = offset === 0 ? 'from the start' : `from byte ${offset}`;
  return {
    code: 'out-of-bounds',
    message: `This ${doing} ${bytes} bytes ${from} of ${describeAllocation(allocation, at)}, which has only ${allocation.bytes}. Check the offset and the size: a pointer counts in elements, and a size in bytes.`,
    other: allocation.allocatedAt,
  };
}

/** `doing` is a verb, such as "writes". Throws unless all of the bytes lie in one buffer. */
export function stretchAt(process: Process, address: number, size: number, doing: string): Stretch {
  const { heap, addresses, at } = process;
  const bytes = unsigned(size);
  const allocation = address >= 0 ? heap.bufferAt(address) : undefined;
  const stretch = { address, bytes, allocation };
  if (!allocation) {
    const end = address < LIMITS.stackBytes ? LIMITS.stackBytes : addresses.heapStart;
    if (address >= NULL_BYTES && address + bytes <= end) return stretch;
    if (address < NULL_BYTES || address >= addresses.heapStart)
      throw callError('cudaErrorInvalidValue', 'it was given a null or wild pointer');
    const message = `This ${doing} ${formatBytes(bytes)} of a variable on the host that is much smaller, which crashes a real program. Check the size, and pass a pointer itself, not its address.`;
    throw new Fatal({ code: 'out-of-bounds', message, at });
  }
  if (allocation.freed) throw usedAfterFree(process, allocation, doing);
  if (!holds(allocation, address, bytes))
    throw refused(process, beyond(allocation, stretch, doing, process), 'it reaches beyond its buffer');
  return stretch;
}

/** The current device's copy of the variable that the host knows by this address. */
export function variableAt({ symbols, gpus, devices }: Process, symbol: number): Allocation {
  const index = symbols.get(symbol);
  if (index === undefined)
    throw callError(
      'cudaErrorInvalidSymbol',
      'that is no __device__ or __constant__ variable. Give its bare name, with no & and no quotes',
    );
  return gpus.variable(index, devices.current);
}

/** The name of the __device__ variable whose stand-in on the host holds this address, if one does. */
export function symbolHolding({ symbols, sandbox }: Process, address: number): string | undefined {
  for (const [start, index] of symbols) {
    const { name, bytes } = at(sandbox.program.variables, index);
    if (holds({ start, bytes }, address)) return name;
  }
  return undefined;
}
