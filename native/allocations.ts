import { sum } from '../labs/basics/statistics';
import { checkAllocation, checkHostAccess, noSuchNode } from '../labs/runtime/argument-checks';
import { Handles } from '../labs/runtime/handles';
import { WORD, type Memory, type MemoryKind } from '../labs/runtime/memory';
import { CU } from './constants';
import type { Driver } from './driver';
import type { CpusOf } from './numa';

/** Memory as the operating system or the driver gave it. */
interface RawMemory {
  /** Under unified addressing, the CPU and every GPU use this same address. */
  address: bigint;
  /** The exception is registered memory, which some systems show to kernels at another. */
  kernelAddress?: bigint;
  release: () => void;
}

interface Allocation extends RawMemory {
  kind: MemoryKind;
  bytes: number;
  view?: ArrayBuffer;
}

function cudaMalloc(driver: Driver, kind: MemoryKind, bytes: number): bigint {
  if (kind === 'managed') return driver.handle('cuMemAllocManaged', bytes, CU.CU_MEM_ATTACH_GLOBAL);
  if (kind === 'pinned') {
    const flags = CU.CU_MEMHOSTALLOC_PORTABLE | CU.CU_MEMHOSTALLOC_DEVICEMAP;
    return driver.handle('cuMemHostAlloc', bytes, flags);
  }
  return driver.handle('cuMemAlloc_v2', bytes);
}

/** Real memory of every kind, behind plain handles. */
export class Allocations {
  private readonly live = new Handles<Allocation>('memory', 'INVALID_VALUE');

  constructor(
    private readonly driver: Driver,
    private readonly cpusOf: CpusOf,
  ) {}

  allocate(kind: MemoryKind, bytes: number, device?: number, node?: number): Memory {
    checkAllocation(bytes);
    const raw = this.obtain(kind, bytes, device, node);
    return { id: this.live.add({ ...raw, kind, bytes }), kind, device, node, offset: 0, bytes };
  }

  /** Gives a handle to memory that belongs to something else, and that freeing leaves alone. */
  adopt(kind: 'device' | 'pageable', address: bigint, bytes: number, device?: number): Memory {
    return {
      id: this.live.add({ address, release: () => undefined, kind, bytes }),
      kind,
      device,
      offset: 0,
      bytes,
    };
  }

  /** Pins host memory that belongs to something else. Freeing unpins it. */
  register(address: bigint, bytes: number, device: number): Memory {
    const id = this.live.add({ ...this.pin(address, bytes, device), kind: 'pinned', bytes });
    return { id, kind: 'pinned', device, offset: 0, bytes };
  }

  free(memory: Memory): void {
    this.live.take(memory).release();
  }

  freeAll(): void {
    for (const allocation of this.live.takeAll()) allocation.release();
  }

  bytesOf(kind: MemoryKind): number {
    return sum(this.live.all().map((allocation) => (allocation.kind === kind ? allocation.bytes : 0)));
  }

  addressOf(memory: Memory): bigint {
    return this.live.get(memory).address + BigInt(memory.offset);
  }

  kernelAddressOf(memory: Memory): bigint {
    const { address, kernelAddress = address } = this.live.get(memory);
    return kernelAddress + BigInt(memory.offset);
  }

  /** The memory itself, not a copy. Never keep it past a call: `free` would leave it dangling. */
  words(memory: Memory): Uint32Array {
    checkHostAccess(memory);
    const allocation = this.live.get(memory);
    allocation.view ??= this.driver.addon.viewOf(allocation.address, allocation.bytes);
    return new Uint32Array(allocation.view, memory.offset, memory.bytes / WORD);
  }

  private obtain(kind: MemoryKind, bytes: number, device?: number, node?: number): RawMemory {
    if (device === undefined) return this.mapPages(bytes, { huge: false, node });
    if (node !== undefined) return this.pinOnNode(bytes, device, node);
    return this.allocateByCuda(kind, bytes, device);
  }

  private mapPages(bytes: number, { huge, node }: { huge: boolean; node?: number }): RawMemory {
    const { addon } = this.driver;
    const cpus = Int32Array.from(node === undefined ? [] : this.cpusOf(node));
    if (node !== undefined && cpus.length === 0) throw noSuchNode(node);
    const address = addon.mapPages(bytes, huge);
    if (node !== undefined) addon.placePages(address, bytes, node, cpus);
    return { address, release: () => addon.unmapPages(address, bytes) };
  }

  /** Nothing promises that cuMemHostAlloc obeys a memory policy, so the pages are placed first and pinned after. */
  private pinOnNode(bytes: number, device: number, node: number): RawMemory {
    this.driver.use(device);
    const pages = this.mapPages(bytes, { huge: true, node });
    const pinned = this.pin(pages.address, bytes, device);
    const release = () => {
      pinned.release();
      pages.release();
    };
    return { ...pinned, release };
  }

  private pin(address: bigint, bytes: number, device: number): RawMemory {
    const { driver } = this;
    driver.use(device);
    const flags = CU.CU_MEMHOSTREGISTER_PORTABLE | CU.CU_MEMHOSTREGISTER_DEVICEMAP;
    driver.call('cuMemHostRegister_v2', address, bytes, flags);
    return {
      address,
      kernelAddress: driver.handle('cuMemHostGetDevicePointer_v2', address, 0),
      release() {
        driver.use(device);
        driver.call('cuMemHostUnregister', address);
      },
    };
  }

  private allocateByCuda(kind: MemoryKind, bytes: number, device: number): RawMemory {
    const { driver } = this;
    driver.use(device);
    const address = cudaMalloc(driver, kind, bytes);
    const release = () => {
      driver.use(device);
      driver.call(kind === 'pinned' ? 'cuMemFreeHost' : 'cuMemFree_v2', address);
    };
    return { address, release };
  }
}
