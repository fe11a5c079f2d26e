/** Indexing for places where a miss is a bug in the lab, not in its input. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items.at(index);
  if (item === undefined) throw new RangeError(`No item ${index} among ${items.length}.`);
  return item;
}

export const range = (length: number) => Array.from({ length }, (_, index) => index);

export const unique = <T>(items: Iterable<T>) => [...new Set(items)];

export const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));
