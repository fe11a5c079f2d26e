import { cudaError } from './cuda-error';
import type { Memory } from './runtime';

export const WORD = 4;

export function subrange(memory: Memory, offset: number, bytes: number): Memory {
  if (offset < 0 || bytes <= 0 || offset + bytes > memory.bytes || offset % WORD || bytes % WORD) {
    throw cudaError(
      'INVALID_VALUE',
      `${bytes} bytes at ${offset} are not whole words of ${memory.bytes} bytes`,
    );
  }
  return { ...memory, offset: memory.offset + offset, bytes };
}

/** A slice, in items of `size` bytes. */
export const subrangeOfItems = (
  memory: Memory,
  { start, count }: { start: number; count: number },
  size = WORD,
) => subrange(memory, start * size, count * size);
