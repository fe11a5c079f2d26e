// The calls that allocate, free, pin and describe memory.
import { MiB } from '../../basics/units';
import { WORD } from '../../runtime/memory';
import type { Advice } from '../../runtime/runtime';
import { ENUMERATIONS, FLAGS } from '../definition/cuda-constants';
import { callError } from '../definition/problems';
import { describeAllocation, holds, type Allocation, type Stretch } from '../sandbox/allocation';
import { stretchAt, usedAfterFree, variableAt } from './pointers';
import { checkedAddress, giveResult, unsigned, type Call, type Process } from './process';
import { streamAt } from './stream-calls';

const { cudaMemoryType, cudaMemoryAdvise } = ENUMERATIONS;

const MEMORY_TYPES = {
  pageable: cudaMemoryType.cudaMemoryTypeUnregistered,
  pinned: cudaMemoryType.cudaMemoryTypeHost,
  device: cudaMemoryType.cudaMemoryTypeDevice,
  managed: cudaMemoryType.cudaMemoryTypeManaged,
};

const ADVICE = new Map<number, [Advice, 'set' | 'unset']>([
  [cudaMemoryAdvise.cudaMemAdviseSetReadMostly, ['read-mostly', 'set']],
  [cudaMemoryAdvise.cudaMemAdviseUnsetReadMostly, ['read-mostly', 'unset']],
  [cudaMemoryAdvise.cudaMemAdviseSetPreferredLocation, ['preferred-location', 'set']],
  [cudaMemoryAdvise.cudaMemAdviseUnsetPreferredLocation, ['preferred-location', 'unset']],
  [cudaMemoryAdvise.cudaMemAdviseSetAccessedBy, ['accessed-by', 'set']],
  [cudaMemoryAdvise.cudaMemAdviseUnsetAccessedBy, ['accessed-by', 'unset']],
]);

const LARGEST_SIZE = 2 ** 32 - 1;

function allocate(kind: 'device' | 'pinned' | 'managed'): Call {
  return (process, result, size) => {
    const { gpus, devices, at } = process;
    const { wideSize } = process;
    const bytes = wideSize ?? unsigned(size);
    process.wideSize = undefined;
    giveResult(process, result, 0);
    if (bytes === 0) {
      process.emptyAllocation ??= at;
      return;
    }
    const isNegative = wideSize === undefined && bytes > LARGEST_SIZE - MiB;
    if (isNegative || !Number.isSafeInteger(bytes))
      throw callError('cudaErrorMemoryAllocation', 'no GPU has that much memory. Is the size negative?');
    const request = {
      kind,
      madeBy: 'cuda',
      bytes,
      device: devices.current.number,
      name: at?.bufferName,
      allocatedAt: at,
    } as const;
    giveResult(process, result, gpus.allocate(request, devices.current).start);
  };
}

export function release({ gpus, addresses, at }: Process, allocation: Allocation): void {
  gpus.free(allocation);
  addresses.release(allocation, at);
}

function rightWayToFree({ madeBy, kind }: Allocation): string {
  if (madeBy === 'malloc') return 'free or delete';
  return kind === 'pinned' ? 'cudaFreeHost' : 'cudaFree';
}

/** Freeing waits for the work that might use the memory. */
function free(call: 'cudaFree' | 'cudaFreeHost'): Call {
  return (process, address) => {
    const { heap, waits, devices, at } = process;
    if (address === 0) return;
    const allocation = address > 0 ? heap.bufferAt(address) : undefined;
    if (allocation?.freed) throw usedAfterFree(process, allocation, 'frees');
    if (
      allocation?.start !== address ||
      allocation.madeBy === 'registering' ||
      allocation.madeBy === 'declaration'
    )
      throw callError('cudaErrorInvalidValue', 'that is not an address that CUDA has allocated');
    if (rightWayToFree(allocation) !== call) {
      const cause = `${describeAllocation(allocation, at)} must be released with ${rightWayToFree(allocation)}`;
      throw callError('cudaErrorInvalidValue', cause);
    }
    waits.forDevices(
      allocation.kind === 'device' ? [devices.current, devices.get(allocation.device ?? 0)] : devices.all,
    );
    release(process, allocation);
  };
}

function managedAt(process: Process, address: number, size: number): Stretch {
  const pages = stretchAt(process, address, size, 'names');
  if (pages.allocation?.kind !== 'managed' || pages.bytes === 0)
    throw callError('cudaErrorInvalidValue', 'it works only on memory from cudaMallocManaged');
  return pages;
}

const deviceOrCpu = ({ devices }: Process, number: number) =>
  number === FLAGS.cudaCpuDeviceId ? undefined : devices.get(number);

export const MEMORY_CALLS: Record<string, Call> = {
  cudaMalloc: allocate('device'),
  cudaMallocHost: allocate('pinned'),
  cudaHostAlloc: allocate('pinned'),
  cudaMallocManaged: allocate('managed'),
  cudaFree: free('cudaFree'),
  cudaFreeHost: free('cudaFreeHost'),

  cudaHostRegister(process, address, size) {
    const { addresses, gpus, devices, at } = process;
    const { bytes, allocation } = stretchAt(process, address, size, 'pins');
    if (
      addresses.registered.some(
        ({ start, bytes: length }) => start < address + bytes && address < start + length,
      )
    )
      throw callError('cudaErrorHostMemoryAlreadyRegistered', 'some of that memory is registered already');
    if (bytes === 0 || (allocation && allocation.kind !== 'pageable'))
      throw callError(
        'cudaErrorInvalidValue',
        'it pins only the host’s ordinary memory, and at least a byte of it',
      );
    addresses.registered.push({
      kind: 'pinned',
      madeBy: 'registering',
      start: address,
      bytes,
      device: devices.current.number,
      name: at?.bufferName,
      allocatedAt: at,
      memory: gpus.register(address, bytes, devices.current),
    });
  },

  cudaHostUnregister({ addresses: { registered }, waits, devices, gpus }, address) {
    const allocation = registered.find(({ start }) => start === address);
    if (!allocation)
      throw callError('cudaErrorHostMemoryNotRegistered', 'that address was not given to cudaHostRegister');
    waits.forDevices(devices.all);
    gpus.free(allocation);
    registered.splice(registered.indexOf(allocation), 1);
  },

  cudaHostGetDevicePointer(process, result, address) {
    const { allocation } = stretchAt(process, address, 0, 'maps');
    if (allocation?.kind !== 'pinned' && allocation?.kind !== 'managed')
      throw callError(
        'cudaErrorInvalidValue',
        'that memory is not pinned. Allocate it with cudaHostAlloc, or register it',
      );
    giveResult(process, result, address);
  },

  cudaMemGetInfo(process, freeResult, totalResult) {
    const { free, total } = process.gpus.memoryInfo(process.devices.current);
    giveResult(process, freeResult, Math.floor(free));
    giveResult(process, totalResult, Math.min(total, process.addresses.maxBytes));
  },

  cudaPointerGetAttributes(process, result, address) {
    const nearest = address > 0 ? process.addresses.nearest(address) : undefined;
    const allocation = nearest && !nearest.freed && holds(nearest, address) ? nearest : undefined;
    const kind = allocation?.kind ?? 'pageable';
    const fields = [
      MEMORY_TYPES[kind],
      allocation?.device ?? FLAGS.cudaInvalidDeviceId,
      kind === 'pageable' ? 0 : address,
      kind === 'device' ? 0 : address,
    ];
    checkedAddress(result, fields.length * WORD);
    fields.forEach((value, index) => giveResult(process, result + index * WORD, value));
  },

  cudaGetSymbolAddress: (process, result, symbol) =>
    giveResult(process, result, variableAt(process, symbol).start),

  cudaGetSymbolSize: (process, result, symbol) =>
    giveResult(process, result, variableAt(process, symbol).bytes),

  cudaMemPrefetchAsync(process, address, size, number, handle) {
    const pages = managedAt(process, address, size);
    const to = deviceOrCpu(process, number);
    process.streams.enqueue(streamAt(process, handle), 'the prefetch', process.at, (operation) =>
      process.gpus.prefetch(operation, pages, to),
    );
  },

  cudaMemAdvise(process, address, size, number, deviceNumber) {
    const pages = managedAt(process, address, size);
    const meaning = ADVICE.get(number);
    if (!meaning) throw callError('cudaErrorInvalidValue', `there is no advice ${number}`);
    const [advice, change] = meaning;
    const namesDevice = advice === 'accessed-by' || (advice === 'preferred-location' && change === 'set');
    process.gpus.advise(pages, advice, change, namesDevice ? deviceOrCpu(process, deviceNumber) : undefined);
  },
};
