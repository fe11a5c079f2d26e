// Where each of a program's buffers lies in the sandbox. Unused addresses surround each, and freed ones rest for a
// while, so that a stray access can be traced to the buffer that was meant.
import { clamp } from '../../basics/lists';
import { formatBytes, KiB, MiB } from '../../basics/units';
import { PAGE_BYTES } from '../../runtime/memory';
import { ADDRESS_SPACE_BYTES } from '../definition/layout';
import { Fatal } from '../definition/problems';
import type { Location } from '../definition/program';
import { FreeRanges, type Range } from './address-ranges';
import { holds, type Allocation } from './allocation';
import type { Sandbox } from './sandbox';

const GAP = { least: 16 * KiB, most: 8 * MiB };
const RESTING = { bytes: 256 * MiB, buffers: 4096 };

/** The lowest addresses, which a null pointer reaches. */
export const NULL_BYTES = 64 * KiB;

const ALL_MODES = 0xff;

export const pageOf = (address: number) => address >>> 12;
const wholePages = (bytes: number) => Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES;

export class AddressSpace {
  /** Below this are the host's stack and its globals. */
  readonly heapStart: number;
  liveBytes = 0;
  /** On real GPUs, malloc too draws on the run's share of the host's memory. `take` throws if that is used up. */
  pageableAllowance?: { take(bytes: number): void; giveBack(bytes: number): void };
  /** By page: the modes of access in which the host's code must ask before it goes on. */
  readonly watched: Uint8Array;
  private readonly owners = new Array<Allocation | undefined>(pageOf(ADDRESS_SPACE_BYTES)).fill(undefined);
  private readonly ranges = new Map<Allocation, Range>();
  private readonly free: FreeRanges;
  private readonly resting: Allocation[] = [];
  private restingBytes = 0;
  /** These lie within other buffers, or on the stack. */
  readonly registered: Allocation[] = [];

  constructor(
    private readonly sandbox: Sandbox,
    readonly maxBytes: number,
  ) {
    this.heapStart = wholePages(sandbox.addressOf('__heap_base'));
    this.free = new FreeRanges({ start: this.heapStart, end: ADDRESS_SPACE_BYTES - PAGE_BYTES });
    this.watched = sandbox.slice(sandbox.addressOf('__lanelab_watched'), 2 ** 20);
    this.watched.fill(ALL_MODES, pageOf(this.heapStart));
    this.watch(0, NULL_BYTES);
  }

  allocate(request: Omit<Allocation, 'start'>): Allocation {
    const { bytes, kind } = request;
    const gap = kind === 'pageable' ? PAGE_BYTES : wholePages(clamp(bytes, GAP.least, GAP.most));
    const range = this.liveBytes + bytes > this.maxBytes ? undefined : this.take(wholePages(bytes) + 2 * gap);
    if (!range) throw this.outOfMemory(bytes, request.allocatedAt);
    if (kind === 'pageable') this.pageableAllowance?.take(bytes);
    const allocation = { ...request, start: range.start + gap };
    this.liveBytes += bytes;
    this.ranges.set(allocation, range);
    this.owners.fill(allocation, pageOf(range.start), pageOf(range.end));
    return allocation;
  }

  release(allocation: Allocation, at?: Location): void {
    allocation.freed = { at };
    this.liveBytes -= allocation.bytes;
    if (allocation.kind === 'pageable') this.pageableAllowance?.giveBack(allocation.bytes);
    this.watch(allocation.start, allocation.bytes);
    this.resting.push(allocation);
    this.restingBytes += allocation.bytes;
    while (this.restingBytes - allocation.bytes > RESTING.bytes || this.resting.length > RESTING.buffers)
      this.reuseOldest();
  }

  /** Room for the lab's own use, which counts against no limit of the program's. */
  borrow(bytes: number): Range {
    const range = this.take(wholePages(Math.max(1, bytes)));
    if (!range) throw this.outOfMemory(bytes, this.sandbox.site());
    return range;
  }

  giveBack(range: Range): void {
    this.free.giveBack(range);
  }

  /** The buffer that holds an address, or that it has just missed. It may have been freed. */
  nearest(address: number): Allocation | undefined {
    for (const allocation of this.registered) {
      if (holds(allocation, address)) return allocation;
    }
    return this.owners[pageOf(address)];
  }

  live(): Allocation[] {
    return [...this.ranges.keys()].filter(({ freed }) => !freed);
  }

  watch(address: number, bytes: number): void {
    this.watched.fill(ALL_MODES, pageOf(address), pageOf(address + bytes - 1) + 1);
  }

  private take(bytes: number): Range | undefined {
    let range = this.free.take(bytes);
    while (!range && this.resting.length > 0) {
      this.reuseOldest();
      range = this.free.take(bytes);
    }
    return range;
  }

  private reuseOldest(): void {
    const oldest = this.resting.shift();
    const range = oldest && this.ranges.get(oldest);
    if (!oldest || !range) return;
    this.restingBytes -= oldest.bytes;
    this.ranges.delete(oldest);
    this.owners.fill(undefined, pageOf(range.start), pageOf(range.end));
    this.free.giveBack(range);
  }

  private outOfMemory(bytes: number, at?: Location): Fatal {
    const held = this.liveBytes > MiB ? `, on top of the ${formatBytes(this.liveBytes)} that it holds` : '';
    const limit =
      this.liveBytes + bytes > this.maxBytes
        ? `Its memory of all kinds is limited to ${formatBytes(this.maxBytes)}`
        : 'The sandbox has no addresses left for so many buffers';
    const message = `The program asks for ${formatBytes(bytes)}${held}. ${limit}. Use smaller arrays, or free those that it is done with.`;
    return new Fatal({ code: 'too-much-work', message, at }, true);
  }
}
