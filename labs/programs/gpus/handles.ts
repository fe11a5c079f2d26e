// From a program's addresses to the runtime's handles.
import { WORD, type Memory } from '../../runtime/memory';
import type { CompiledKernel } from '../definition/program';
import type { AddressSpace } from '../sandbox/address-space';
import type { Allocation, Stretch } from '../sandbox/allocation';

/** The runtime allocates whole words. */
export const wholeWords = (bytes: number) => Math.max(1, Math.ceil(bytes / WORD)) * WORD;

/** Gives nothing for pageable memory. */
export function memoryOf({ allocation, address, bytes }: Stretch): Memory | undefined {
  if (!allocation?.memory) return undefined;
  const { id, kind, device } = allocation.memory;
  return { id, kind, device, offset: address - allocation.start, bytes };
}

export const wordIn = (bytes: Uint8Array) => bytes.reduceRight((word, byte) => (word << 8) | byte, 0);

/** By argument: the buffer of CUDA's that it points into, or just beside. */
export function buffersPassed(
  addresses: AddressSpace,
  kernel: CompiledKernel,
  args: Uint8Array[],
): (Allocation | undefined)[] {
  return args.map((value, index) => {
    const allocation =
      kernel.parameters[index]?.type === 'pointer' ? addresses.nearest(wordIn(value)) : undefined;
    return allocation?.memory && !allocation.freed ? allocation : undefined;
  });
}
