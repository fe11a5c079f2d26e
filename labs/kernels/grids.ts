// Launch configurations that several kernels use.

export const ONE_THREAD = { blocks: 1, threads: 1 };

export const threadPerItem = (items: number) => ({ blocks: Math.ceil(items / 256), threads: 256 });

/** One thread for every four words. */
export const threadPerFourWords = (words: number) => threadPerItem(words / 4);
