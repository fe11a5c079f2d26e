// How `memcpyStaged` divides a copy among CPU threads.
import { checkSameSize } from './argument-checks';
import { cudaError } from './cuda-error';
import { PAGE_BYTES, WORD, type Memory } from './memory';
import type { Stream } from './runtime';

/** Each thread has two chunks of the staging buffer, and fills one while the other is on its way. */
export const stagingChunkBytes = (staging: Memory, threads: number) => staging.bytes / (2 * threads);

export function checkStagedCopy(destination: Memory, source: Memory, staging: Memory, threads: number): void {
  checkSameSize(destination, source);
  const kinds = [destination.kind, source.kind];
  const rightKinds = kinds.includes('device') && kinds.includes('pageable') && staging.kind === 'pinned';
  if (!rightKinds || stagingChunkBytes(staging, threads) % WORD !== 0) {
    throw cudaError(
      'INVALID_VALUE',
      'Staging joins pageable and device memory by two pinned chunks a thread',
    );
  }
}

/** Each thread's share of a staged copy, in whole pages. A small copy leaves some threads out. */
export function stagingShares(totalBytes: number, streams: Stream[]) {
  const shareBytes = Math.ceil(totalBytes / streams.length / PAGE_BYTES) * PAGE_BYTES;
  const shares = streams.map((stream, index) => {
    const offset = index * shareBytes;
    return { stream, offset, bytes: Math.min(shareBytes, totalBytes - offset) };
  });
  return shares.filter(({ bytes }) => bytes > 0);
}
