import { cudaError } from './cuda-error';
import type { Memory } from './runtime';

/** Bytes. Every buffer is a whole number of 32-bit words. */
export const WORD = 4;

/** One of the CPU's ordinary pages. */
export const PAGE_BYTES = 4096;

/** A stretch of a buffer, which shares its memory, as a pointer into the middle of it would. */
export function subrange(memory: Memory, offset: number, bytes: number): Memory {
  const outside = offset < 0 || bytes <= 0 || offset + bytes > memory.bytes;
  if (outside || offset % WORD || bytes % WORD) {
    throw cudaError(
      'INVALID_VALUE',
      `${bytes} bytes at ${offset} are not whole words of ${memory.bytes} bytes`,
    );
  }
  return { ...memory, offset: memory.offset + offset, bytes };
}

/** A subrange that is counted in items, of `itemBytes` each. */
export function subrangeOfItems(
  memory: Memory,
  { start, count }: { start: number; count: number },
  itemBytes = WORD,
): Memory {
  return subrange(memory, start * itemBytes, count * itemBytes);
}
