import { formatBytes } from '../../basics/units';
import type { Memory, MemoryKind } from '../../runtime/memory';
import { lineOf } from '../definition/problems';
import type { Location } from '../definition/program';

/** One of a program's buffers. Each kind has its place among the sandbox's addresses, device memory too. */
export interface Allocation {
  kind: MemoryKind;
  /** By malloc or new, by a CUDA allocation, by cudaHostRegister, or as a __device__ variable. */
  madeBy: 'malloc' | 'cuda' | 'registering' | 'declaration';
  start: number;
  bytes: number;
  /** The program's number for the device that was current. */
  device?: number;
  name?: string;
  allocatedAt?: Location;
  freed?: { at?: Location };
  /** The runtime's handle. Pageable memory has none. */
  memory?: Memory;
}

/** Some bytes of the sandbox. They have no allocation if they are on the host's stack or among its globals. */
export interface Stretch {
  address: number;
  bytes: number;
  allocation?: Allocation;
}

export const kindOf = ({ allocation }: Stretch): MemoryKind => allocation?.kind ?? 'pageable';

export const holds = ({ start, bytes }: Pick<Allocation, 'start' | 'bytes'>, address: number, length = 1) =>
  address >= start && address + length <= start + bytes;

/** Such as "d_a (4 MiB of device memory, allocated at line 12)". */
export function describeAllocation(
  { name, kind, bytes, madeBy, allocatedAt }: Allocation,
  from?: Location,
): string {
  const verb = { malloc: 'allocated', cuda: 'allocated', registering: 'registered', declaration: 'declared' }[
    madeBy
  ];
  const where = allocatedAt ? `, ${verb} at ${lineOf(allocatedAt, from)}` : '';
  return `${name ?? 'a buffer'} (${formatBytes(bytes)} of ${kind} memory${where})`;
}

/** Such as "index 1000 of d_a, whose last is 999". An element is as large as the access. */
export function describeIndex(
  name: string,
  bufferBytes: number,
  offset: number,
  elementBytes: number,
): string {
  const index = Math.floor(offset / elementBytes);
  const last = Math.floor(bufferBytes / elementBytes) - 1;
  if (index < 0) return `index ${index} of ${name}, before its start`;
  return last < 0
    ? `index ${index} of ${name}, which is too small for one element`
    : `index ${index} of ${name}, whose last index is ${last}`;
}
