export function quantile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)] ?? NaN;
  const above = sorted[Math.ceil(position)] ?? NaN;
  return below + (above - below) * (position % 1);
}

export const median = (samples: readonly number[]) => quantile(samples, 0.5);

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** Half the width of the middle half, as a share of the median. One stray sample does not move it. */
export function spread(samples: readonly number[]): number {
  const width = quantile(samples, 0.75) - quantile(samples, 0.25);
  return width === 0 ? 0 : width / 2 / Math.abs(median(samples));
}

/** The standard error of the median, as a share of it. 1.86 is 1.253 / 0.6745, exact for normal noise. */
export function uncertainty(samples: readonly number[]): number {
  return (1.86 * spread(samples)) / Math.sqrt(samples.length);
}
