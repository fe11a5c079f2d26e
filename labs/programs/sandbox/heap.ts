// malloc and free. A large buffer gets pages of its own. Small ones share slabs, and the host's accesses to them are
// not checked.
import { KiB } from '../../basics/units';
import { PAGE_BYTES } from '../../runtime/memory';
import { Fatal, lineOf } from '../definition/problems';
import type { AddressSpace } from './address-space';
import { describeAllocation, holds, type Allocation } from './allocation';
import type { Sandbox } from './sandbox';

const SLOT_STEP = 16;
const LARGE = KiB;
const SLAB_BYTES = 64 * KiB;

export class Heap {
  /** By the size of a slot. */
  private readonly freeSlots = new Map<number, number[]>();
  private readonly slotSizes = new Map<Allocation, number>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly addresses: AddressSpace,
  ) {}

  allocate(bytes: number, alignment = SLOT_STEP): number {
    if (bytes < LARGE && alignment <= SLOT_STEP)
      return this.takeSlot(Math.max(1, Math.ceil(bytes / SLOT_STEP)) * SLOT_STEP);
    if (alignment > PAGE_BYTES) {
      const message = `The sandbox aligns memory to at most ${PAGE_BYTES} bytes, and this asks for ${alignment}.`;
      throw new Fatal({ code: 'unsupported', message, at: this.sandbox.site() });
    }
    const site = this.sandbox.site();
    return this.addresses.allocate({
      kind: 'pageable',
      madeBy: 'malloc',
      bytes,
      name: site?.bufferName,
      allocatedAt: site,
    }).start;
  }

  release(address: number): void {
    if (address === 0) return;
    const at = this.sandbox.site();
    const allocation = this.addresses.nearest(address);
    // A program that is about to end often skips cudaHostUnregister. A GPU can still reach those pages, so they stay.
    if (allocation?.madeBy === 'registering') return;
    const slotBytes = allocation && this.slotSizes.get(allocation);
    if (slotBytes) {
      this.freeSlots.get(slotBytes)?.push(address);
    } else if (allocation?.freed) {
      const message = `This frees ${describeAllocation(allocation, at)} for a second time. It was freed at ${lineOf(allocation.freed.at, at)}. Free each buffer once.`;
      throw new Fatal({ code: 'use-after-free', message, at, other: allocation.freed.at });
    } else if (allocation?.madeBy === 'malloc' && allocation.start === address) {
      this.addresses.release(allocation, at);
    } else {
      throw new Fatal({ code: 'wrong-memory', message: this.whyNotFreed(allocation), at });
    }
  }

  sizeOf(address: number): number {
    return address === 0 ? 0 : (this.bufferAt(address)?.bytes ?? 0);
  }

  /** As `AddressSpace.nearest`, but within a slab it gives the one slot. */
  bufferAt(address: number): Allocation | undefined {
    const allocation = this.addresses.nearest(address);
    const bytes = allocation && this.slotSizes.get(allocation);
    if (!bytes || !holds(allocation, address)) return allocation;
    return { ...allocation, start: address - ((address - allocation.start) % bytes), bytes };
  }

  private takeSlot(slotBytes: number): number {
    const slots = this.freeSlots.get(slotBytes) ?? [];
    this.freeSlots.set(slotBytes, slots);
    if (slots.length === 0) {
      const slab = this.addresses.allocate({ kind: 'pageable', madeBy: 'malloc', bytes: SLAB_BYTES });
      this.slotSizes.set(slab, slotBytes);
      for (let slot = Math.floor(SLAB_BYTES / slotBytes) - 1; slot >= 0; slot--)
        slots.push(slab.start + slot * slotBytes);
    }
    return slots.pop() ?? 0;
  }

  private whyNotFreed(allocation?: Allocation): string {
    if (!allocation || allocation.madeBy === 'malloc')
      return 'This frees an address that malloc or new never gave, which corrupts the heap. Free the pointer as it was given, and nothing on the stack.';
    const call = allocation.kind === 'pinned' ? 'cudaFreeHost' : 'cudaFree';
    return `This gives ${describeAllocation(allocation)} to free or delete, which crashes a real program. CUDA allocated it, so release it with ${call}.`;
  }
}
