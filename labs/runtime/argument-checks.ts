// Checks that CUDA either skips or answers with a crash. Every runtime makes them, in the same words.
import { cudaError } from './cuda-error';
import { WORD, type Memory } from './memory';
import type { Grid } from './runtime';

const MAX_THREADS_PER_BLOCK = 1024;

export function checkAllocation(bytes: number): void {
  if (!Number.isSafeInteger(bytes) || bytes <= 0 || bytes % WORD) {
    throw cudaError('INVALID_VALUE', `An allocation must be one or more 4-byte words, not ${bytes} bytes`);
  }
}

export function checkSameSize(destination: { bytes: number }, source: { bytes: number }): void {
  if (destination.bytes !== source.bytes) {
    throw cudaError('INVALID_VALUE', `Cannot copy ${source.bytes} bytes into ${destination.bytes}`);
  }
}

export function checkHostAccess(memory: Memory): void {
  if (memory.kind === 'device') throw cudaError('INVALID_VALUE', 'The CPU cannot touch device memory');
}

export function checkPeerCopy(destination: Memory, source: Memory): void {
  checkSameSize(destination, source);
  if (destination.kind !== 'device' || source.kind !== 'device') {
    throw cudaError('INVALID_VALUE', 'A peer copy joins two buffers of device memory');
  }
}

export function checkManaged({ kind }: Memory): void {
  if (kind !== 'managed') throw cudaError('INVALID_VALUE', 'Only managed memory takes prefetches and advice');
}

export function checkGrid({ blocks, threads }: Grid): void {
  const wholeAndPositive = [blocks, threads].every((count) => Number.isInteger(count) && count >= 1);
  if (!wholeAndPositive || threads > MAX_THREADS_PER_BLOCK) {
    throw cudaError('INVALID_VALUE', `Cannot launch ${blocks} blocks of ${threads} threads`);
  }
}

export const noSuchNode = (node?: number) => cudaError('INVALID_VALUE', `There is no NUMA node ${node}`);
