// Collecting the GPUs that an output lists.
import { InputError } from '../../basics/errors';
import { range } from '../../basics/lists';
import { contradiction } from './errors';
import type { ParsedGpu } from './parsed-output';

/** More than the lab can draw or simulate, but not so many that a hostile paste could make much work. */
const MAX_GPUS = 64;

export function checkGpuCount(count: number): void {
  if (count > MAX_GPUS)
    throw new InputError('too-large', `The text shows more than ${MAX_GPUS} GPUs, which is the limit.`);
}

/** Records what a line says of a numbered GPU. The same line twice is harmless, and two that differ are not. */
export function recordGpu(
  gpus: ParsedGpu[],
  index: number,
  details: Pick<ParsedGpu, 'name' | 'address'>,
): void {
  checkGpuCount(index + 1);
  const gpu = gpus[index] ?? {};
  for (const key of ['name', 'address'] as const) {
    if (gpu[key] && details[key] && gpu[key] !== details[key])
      throw contradiction(`GPU ${index} is both ${gpu[key]} and ${details[key]}`);
    gpu[key] ??= details[key];
  }
  gpus[index] = gpu;
}

/** Gives at least `leastCount` GPUs, with an empty entry for each one of which the output says nothing. */
export function withUnlistedGpus(gpus: ParsedGpu[], leastCount: number): ParsedGpu[] {
  const count = Math.max(leastCount, gpus.length);
  checkGpuCount(count);
  return range(count).map((index) => gpus[index] ?? {});
}
