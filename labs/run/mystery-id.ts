export const mysteryId = (seed: number) => `mystery-${seed}`;

/** The seed in a machine's id such as "mystery-7". */
export function mysterySeed(id: string): number | undefined {
  const digits = /^mystery-(\d{1,6})$/.exec(id)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
