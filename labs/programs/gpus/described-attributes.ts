// What a described GPU answers when a program asks for its attributes. Limits that a description does not give are
// those of its compute capability, from the CUDA programming guide's table.
import { WARP_SIZE } from '../../runtime/program-runtime';
import { at } from '../../basics/lists';
import { KiB } from '../../basics/units';
import { busAddressOf, clockOf, managedMode } from '../../machine/abilities';
import type { Machine } from '../../machine/schema';
import type { DeviceAttribute } from '../definition/cuda-constants';
import type { Device } from '../races/operation';

/** From each compute capability on: what one multiprocessor holds, and the most shared memory for one block. */
const MULTIPROCESSORS = [
  { from: 1, threads: 1024, blocks: 8, registers: 16, sharedKiB: 16, optInKiB: 16 },
  { from: 2, threads: 1536, blocks: 8, registers: 32, sharedKiB: 48, optInKiB: 48 },
  { from: 3, threads: 2048, blocks: 16, registers: 64, sharedKiB: 48, optInKiB: 48 },
  { from: 5, threads: 2048, blocks: 32, registers: 64, sharedKiB: 64, optInKiB: 48 },
  { from: 5.2, threads: 2048, blocks: 32, registers: 64, sharedKiB: 96, optInKiB: 48 },
  { from: 6, threads: 2048, blocks: 32, registers: 64, sharedKiB: 64, optInKiB: 48 },
  { from: 6.1, threads: 2048, blocks: 32, registers: 64, sharedKiB: 96, optInKiB: 48 },
  { from: 7, threads: 2048, blocks: 32, registers: 64, sharedKiB: 96, optInKiB: 96 },
  { from: 7.5, threads: 1024, blocks: 16, registers: 64, sharedKiB: 64, optInKiB: 64 },
  { from: 8, threads: 2048, blocks: 32, registers: 64, sharedKiB: 164, optInKiB: 163 },
  { from: 8.6, threads: 1536, blocks: 16, registers: 64, sharedKiB: 100, optInKiB: 99 },
  { from: 8.9, threads: 1536, blocks: 24, registers: 64, sharedKiB: 100, optInKiB: 99 },
  { from: 9, threads: 2048, blocks: 32, registers: 64, sharedKiB: 228, optInKiB: 227 },
  { from: 12, threads: 1536, blocks: 24, registers: 64, sharedKiB: 100, optInKiB: 99 },
];

/** A description gives only the bandwidth, so the memory's clock is the one that gives it on a bus this wide. */
const MEMORY_BUS_BITS = 384;

export function describedAttributes(machine: Machine, device: Device): Record<DeviceAttribute, number> {
  const { card } = at(machine.gpus, device.gpu);
  const { computeCapability = 8.6, copyEngines = 2 } = card;
  const major = Math.floor(computeCapability);
  const multiprocessor = at(
    MULTIPROCESSORS,
    MULTIPROCESSORS.findLastIndex(({ from }) => from <= computeCapability),
  );
  const threadsPerBlock = major < 2 ? 512 : 1024;
  const managed = managedMode(machine, device.gpu);
  const [domain = 0, bus = 0, slot = 0] = busAddressOf(machine, device.gpu)
    .split(':')
    .map((part) => parseInt(part, 16) || 0);
  return {
    cudaDevAttrMaxThreadsPerBlock: threadsPerBlock,
    cudaDevAttrMaxBlockDimX: threadsPerBlock,
    cudaDevAttrMaxBlockDimY: threadsPerBlock,
    cudaDevAttrMaxBlockDimZ: 64,
    cudaDevAttrMaxGridDimX: major < 3 ? 65_535 : 2 ** 31 - 1,
    cudaDevAttrMaxGridDimY: 65_535,
    cudaDevAttrMaxGridDimZ: major < 2 ? 1 : 65_535,
    cudaDevAttrMaxSharedMemoryPerBlock: Math.min(48, multiprocessor.sharedKiB) * KiB,
    cudaDevAttrTotalConstantMemory: 64 * KiB,
    cudaDevAttrWarpSize: WARP_SIZE,
    cudaDevAttrMaxPitch: 2 ** 31 - 1,
    cudaDevAttrMaxRegistersPerBlock: multiprocessor.registers * KiB,
    cudaDevAttrClockRate: Math.round(clockOf(card) * 1000),
    cudaDevAttrGpuOverlap: Number(copyEngines > 0),
    cudaDevAttrMultiProcessorCount: device.multiprocessors,
    cudaDevAttrKernelExecTimeout: 0,
    cudaDevAttrIntegrated: Number(Boolean(card.integrated)),
    cudaDevAttrCanMapHostMemory: 1,
    cudaDevAttrComputeMode: 0,
    cudaDevAttrConcurrentKernels: Number(major >= 2),
    cudaDevAttrPciBusId: bus,
    cudaDevAttrPciDeviceId: slot,
    cudaDevAttrTccDriver: 0,
    cudaDevAttrMemoryClockRate: Math.round(((card.memoryBandwidth ?? 0) * 1e6) / (2 * (MEMORY_BUS_BITS / 8))),
    cudaDevAttrGlobalMemoryBusWidth: MEMORY_BUS_BITS,
    cudaDevAttrL2CacheSize: card.cache ?? 0,
    cudaDevAttrMaxThreadsPerMultiProcessor: multiprocessor.threads,
    cudaDevAttrAsyncEngineCount: copyEngines,
    cudaDevAttrUnifiedAddressing: Number(major >= 2),
    cudaDevAttrPciDomainId: domain,
    cudaDevAttrComputeCapabilityMajor: major,
    cudaDevAttrComputeCapabilityMinor: Math.round((computeCapability - major) * 10),
    cudaDevAttrMaxSharedMemoryPerMultiprocessor: multiprocessor.sharedKiB * KiB,
    cudaDevAttrMaxRegistersPerMultiprocessor: multiprocessor.registers * KiB,
    cudaDevAttrManagedMemory: Number(managed !== 'none'),
    cudaDevAttrSingleToDoublePrecisionPerfRatio: Math.round(card.doubleRatio ?? 32),
    cudaDevAttrPageableMemoryAccess: 0,
    cudaDevAttrConcurrentManagedAccess: Number(managed === 'paging'),
    cudaDevAttrMaxSharedMemoryPerBlockOptin: multiprocessor.optInKiB * KiB,
    cudaDevAttrMaxBlocksPerMultiprocessor: multiprocessor.blocks,
  };
}
