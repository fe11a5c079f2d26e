import { at } from '../basics/lists';
import { median, uncertainty } from '../basics/statistics';
import type { Emit } from '../result/events';
import type { Subject, WrongData } from '../result/result';
import type { Lab } from './lab';

const SAMPLES = { fewest: 3, fewestToBeStable: 7, most: 31 };
const STABLE_WITHIN = 0.005;
const BUDGET_MICROSECONDS = 40_000;

export interface Sampler {
  /** Microseconds. */
  now(): number;
  emit: Emit;
}

/** Samples several subjects at once until every median is known to half a percent, or the time is spent. */
export async function sampleSeries(
  sampler: Sampler,
  subjects: Subject[],
  takeSample: () => Promise<number[]>,
  budget = BUDGET_MICROSECONDS,
): Promise<number[][]> {
  const series = subjects.map((): number[] => []);
  const start = sampler.now();
  function enough(count: number): boolean {
    if (count >= SAMPLES.most) return true;
    if (count >= SAMPLES.fewest && sampler.now() - start > budget) return true;
    return (
      count >= SAMPLES.fewestToBeStable && series.every((samples) => uncertainty(samples) < STABLE_WITHIN)
    );
  }

  for (let count = 0; !enough(count); count++) {
    const values = await takeSample();
    values.forEach((value, index) => {
      at(series, index).push(value);
      sampler.emit({ type: 'sample', subject: at(subjects, index), value });
    });
  }
  return series;
}

/** Samples leave no trace, which would take time. Warm up with the same calls first, and those are shown. */
export async function sampleUntilStable(
  { runtime, trace, emit }: Lab,
  subjects: Subject[],
  takeSample: () => Promise<number[]>,
  budget?: number,
): Promise<number[][]> {
  const series = await sampleSeries(
    { now: () => runtime.host.now(), emit },
    subjects,
    () => trace.whilePaused(takeSample),
    budget,
  );
  trace.note(`That was the warm-up. The same calls then ran ${at(series, 0).length} more times, as samples`);
  return series;
}

/** Microseconds by the CPU's clock, which is the only one that sees several GPUs, or the CPU's own part. */
export async function stopwatch(lab: Lab, timed: () => Promise<unknown>): Promise<number> {
  const start = lab.runtime.host.now();
  await timed();
  return lab.runtime.host.now() - start;
}

/** Warms up, samples one subject, checks the data, and reports. Gives the median. */
export async function measureAndVerify(
  lab: Lab,
  subject: Subject,
  takeSample: () => Promise<number>,
  check: () => Promise<WrongData | undefined>,
): Promise<number> {
  await takeSample();
  const series = await sampleUntilStable(lab, [subject], async () => [await takeSample()]);
  report(lab, subject, at(series, 0), await check());
  return median(at(series, 0));
}

/** Wrong data has no value and no samples: only the figure that it seemed to reach. */
export function report(lab: { emit: Emit }, subject: Subject, samples: number[], mismatch?: WrongData): void {
  const figures = mismatch
    ? { value: null, apparent: median(samples) || undefined, mismatch }
    : { value: median(samples), samples };
  lab.emit({ type: 'measurement', measurement: { ...subject, ...figures } });
}
