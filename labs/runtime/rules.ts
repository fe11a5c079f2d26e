// Checks that CUDA either skips or answers with a crash. Every runtime makes them, in the same words.
import { Hung } from '../basics/errors';
import { cudaError } from './cuda-error';
import type { Grid, Memory, Stream } from './runtime';

export const WORD = 4;

export function slice(memory: Memory, offset: number, bytes: number): Memory {
  if (offset < 0 || bytes <= 0 || offset + bytes > memory.bytes || offset % WORD || bytes % WORD) {
    throw cudaError(
      'INVALID_VALUE',
      `${bytes} bytes at ${offset} are not whole words of ${memory.bytes} bytes`,
    );
  }
  return { ...memory, offset: memory.offset + offset, bytes };
}

/** A slice, in items of `size` bytes. */
export const items = (memory: Memory, { start, count }: { start: number; count: number }, size = WORD) =>
  slice(memory, start * size, count * size);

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

/** Which GPUs have enabled access to which. */
export class PeerAccess {
  private readonly enabled = new Map<number, Set<number>>();

  of(device: number): Set<number> {
    const peers = this.enabled.get(device) ?? new Set<number>();
    this.enabled.set(device, peers);
    return peers;
  }

  all(): [device: number, peer: number][] {
    return [...this.enabled].flatMap(([device, peers]) =>
      [...peers].map((peer): [number, number] => [device, peer]),
    );
  }

  checkKernelAccess({ kind, device = 0 }: Memory, stream: Stream): void {
    if (kind === 'pageable') throw cudaError('ILLEGAL_ADDRESS', 'A kernel cannot touch pageable memory');
    if (kind === 'device' && device !== stream.device && !this.of(stream.device).has(device)) {
      throw cudaError('ILLEGAL_ADDRESS', `GPU ${stream.device} has no access to GPU ${device}'s memory`);
    }
  }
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
  if (![blocks, threads].every((count) => Number.isInteger(count) && count >= 1) || threads > 1024) {
    throw cudaError('INVALID_VALUE', `Cannot launch ${blocks} blocks of ${threads} threads`);
  }
}

/** Checks a staged copy, and gives the size of one chunk. */
export function stagingChunk(destination: Memory, source: Memory, staging: Memory, threads: number): number {
  checkSameSize(destination, source);
  const chunk = staging.bytes / (2 * threads);
  const ends = [destination.kind, source.kind];
  if (
    !ends.includes('device') ||
    !ends.includes('pageable') ||
    staging.kind !== 'pinned' ||
    chunk % WORD !== 0
  ) {
    throw cudaError(
      'INVALID_VALUE',
      'Staging joins pageable and device memory by two pinned chunks a thread',
    );
  }
  return chunk;
}

/** Each thread's part of a staged copy, in whole pages. A small copy leaves some threads out. */
export function stagingShares(total: number, streams: Stream[]) {
  const each = Math.ceil(total / streams.length / 4096) * 4096;
  return streams
    .map((stream, index) => ({ stream, offset: index * each, bytes: Math.min(each, total - index * each) }))
    .filter(({ bytes }) => bytes > 0);
}

export function waitExpired({ device }: Stream, deadlineMs: number): Hung {
  return new Hung(
    `Work on GPU ${device} had not finished after ${deadlineMs / 1000} s, so the lab stopped waiting.`,
  );
}

export const noSuchNode = (node?: number) => cudaError('INVALID_VALUE', `There is no NUMA node ${node}`);
