// Launch configurations that several kernels use.

export const ONE_THREAD = { blocks: 1, threads: 1 };

export const THREADS_PER_BLOCK = 256;

export const threadPerItem = (items: number) => ({
  blocks: Math.ceil(items / THREADS_PER_BLOCK),
  threads: THREADS_PER_BLOCK,
});

/** For a kernel in which each thread loads 16 bytes. */
export const threadPerFourWords = (words: number) => threadPerItem(words / 4);
