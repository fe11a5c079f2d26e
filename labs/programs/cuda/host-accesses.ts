// Checks the host's own reads and writes. Its code asks only about pages that are watched, and a page is left alone
// once all of it is known to be safe.
import { PAGE_BYTES } from '../../runtime/memory';
import { POLL, READ, writes, type AccessMode } from '../definition/layout';
import { LIMITS } from '../definition/limits';
import { Fatal, lineOf } from '../definition/problems';
import type { Location } from '../definition/program';
import { NULL_BYTES, pageOf } from '../sandbox/address-space';
import { describeAllocation, describeIndex, holds, type Allocation } from '../sandbox/allocation';
import { formatCount } from '../sandbox/work-limits';
import { symbolHolding } from './pointers';
import type { Process } from './process';

/** An access that is wider than any one variable is a memcpy or a memset. */
const WIDEST_VARIABLE = 16;

const opening = (mode: AccessMode) => `The host ${writes(mode) ? 'writes' : 'reads'}`;

function checkOutsideBuffers(
  process: Process,
  address: number,
  bytes: number,
  mode: AccessMode,
  at?: Location,
): void {
  if (address < NULL_BYTES || address + bytes > process.addresses.heapStart) {
    const isNull = address >= 0 && address < NULL_BYTES;
    const message = `${opening(mode)} ${isNull ? 'through a null pointer' : 'an address far from any buffer'}, which crashes a real program. Check that the pointer was set, and the index.`;
    throw new Fatal({ code: 'out-of-bounds', message, at });
  }
  const symbol = symbolHolding(process, address);
  if (!symbol) return;
  process.problems.report('wrong-memory', [at], () => ({
    message: `${opening(mode)} ${symbol}, which lives on the device. The host has only a stand-in of that name, which no kernel sees. Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol.`,
  }));
}

/** Gives false, having reported it, if the access is not within a buffer that the host may use. */
function isAllowed(
  { problems }: Process,
  allocation: Allocation,
  address: number,
  bytes: number,
  mode: AccessMode,
  at?: Location,
): boolean {
  const { freed, kind, start, allocatedAt } = allocation;
  if (kind === 'device') {
    const message = `${opening(mode)} ${describeAllocation(allocation, at)}. The CPU cannot reach that, and a real program crashes. Copy it with cudaMemcpy, or allocate it with cudaMallocManaged.`;
    throw new Fatal({ code: 'wrong-memory', message, at, other: allocatedAt });
  }
  if (freed) {
    const message = `${opening(mode)} index ${Math.floor((address - start) / bytes)} of ${describeAllocation(allocation, at)}, which was freed at ${lineOf(freed.at, at)}. It may belong to something else by now. Free it after its last use.`;
    throw new Fatal({ code: 'use-after-free', message, at, other: freed.at });
  }
  if (holds(allocation, address, bytes)) return true;

  const name = describeAllocation(allocation, at);
  if (bytes > WIDEST_VARIABLE) {
    const message = `${opening(mode)} ${bytes} bytes from byte ${address - start} of ${name}, which has only ${allocation.bytes}. Check the offset and the size.`;
    throw new Fatal({ code: 'out-of-bounds', message, at, other: allocatedAt });
  }
  problems.report('out-of-bounds', [at], () => ({
    message: `${opening(mode)} ${describeIndex(name, allocation.bytes, address - start, bytes)}. That is someone else’s memory. Check the loop’s bounds, and that the size was given in bytes.`,
    other: allocatedAt,
  }));
  return false;
}

/** Whether the page round an address holds nothing else that must be watched. */
function pageIsPlain(
  { addresses, symbols, sandbox }: Process,
  address: number,
  allocation?: Allocation,
): boolean {
  const page = address - (address % PAGE_BYTES);
  if (allocation && !holds(allocation, page, PAGE_BYTES)) return false;
  const overlaps = (start: number, bytes = 0) => start < page + PAGE_BYTES && page < start + bytes;
  if (addresses.registered.some((other) => other !== allocation && overlaps(other.start, other.bytes)))
    return false;
  return (
    allocation !== undefined ||
    ![...symbols].some(([start, index]) => overlaps(start, sandbox.program.variables[index]?.bytes))
  );
}

/** A kernel may be about to set the flag that the host reads. On real GPUs only the deadline can tell that none will. */
function letKernelsAnswer({ streams, hostPolls, limits }: Process, address: number, at?: Location): void {
  const changed = streams.advance() || address !== hostPolls.address;
  hostPolls.address = address;
  hostPolls.count = changed ? 0 : hostPolls.count + 1;
  if (!limits.simulated || hostPolls.count < LIMITS.hostPolls) return;
  const message = `The host has read this flag ${formatCount(LIMITS.hostPolls)} times in a row, and nothing that has been queued will change it. Launch whatever sets it before this loop.`;
  throw new Fatal({ code: 'deadlock', message, at });
}

export function checkHostAccess(
  process: Process,
  address: number,
  bytes: number,
  mode: AccessMode,
  site = 0,
): void {
  const { addresses, gpus, sandbox } = process;
  if (bytes === 0) return;
  const at = sandbox.site(site);
  if (bytes > WIDEST_VARIABLE) gpus.hostMoves(bytes);
  const allocation = address >= 0 ? addresses.nearest(address) : undefined;
  if (!allocation) checkOutsideBuffers(process, address, bytes, mode, at);
  else if (!isAllowed(process, allocation, address, bytes, mode, at)) return;

  let safeModes = 0xff;
  if (allocation && allocation.kind !== 'pageable') {
    if (mode === POLL) letKernelsAnswer(process, address, at);
    if (!gpus.hostTouches({ allocation, address, bytes }, mode, at)) return;
    safeModes = writes(mode) ? ~(1 << POLL) : 1 << READ;
  }
  const page = pageOf(address);
  const watched = addresses.watched[page] ?? 0;
  if (watched & safeModes && pageIsPlain(process, address, allocation))
    addresses.watched[page] = watched & ~safeModes;
}
