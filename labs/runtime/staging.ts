// How `memcpyStaged` divides a copy among CPU threads.
import { checkSameSize } from './argument-checks';
import { cudaError } from './cuda-error';
import { WORD } from './memory';
import type { Memory, Stream } from './runtime';

/** Checks a staged copy, and gives the size of one chunk. */
export function stagingChunkBytes(
  destination: Memory,
  source: Memory,
  staging: Memory,
  threads: number,
): number {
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
