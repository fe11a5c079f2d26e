import { at, clamp } from '../../../labs/basics/lists';
import { gigabytesPerSecond } from '../../../labs/basics/units';
import { report, sampleSeries } from '../../../labs/measure/sampling';
import type { Subject, WrongData } from '../../../labs/result/result';
import type { Launch, WebGpuLab } from './lab';

/** Browsers round their clocks to 100 µs or more, so a sample repeats its work until it lasts this long. */
const SAMPLE_MICROSECONDS = 15_000;
const MOST_REPEATS = 512;
const BUDGET_MICROSECONDS = 80_000;

/** Does some work so many times, and gives the microseconds that all of them took. */
export type Timed = (times: number) => Promise<number>;

/** By the page's clock. Each turn is waited for. */
export const eachInTurn =
  (bench: WebGpuLab, work: () => Promise<unknown>): Timed =>
  async (times) => {
    const start = bench.now();
    for (let time = 0; time < times; time++) await work();
    return bench.now() - start;
  };

/** By the page's clock, with one wait at the end. */
export const allQueued =
  (bench: WebGpuLab, enqueue: (times: number) => void): Timed =>
  (times) =>
    eachInTurn(bench, () => (enqueue(times), bench.finish()))(1);

export const hasTimestamps = ({ device }: WebGpuLab) => device.features.has('timestamp-query');

/** By the GPU's own clock where the adapter offers that. */
export function onGpu(bench: WebGpuLab, launch: Launch): Timed {
  if (!hasTimestamps(bench)) return allQueued(bench, (times) => bench.dispatch(launch, times));
  const querySet = bench.device.createQuerySet({ type: 'timestamp', count: 2 });
  const stamps = bench.device.createBuffer({
    size: 16,
    usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
  });
  return async (times) => {
    bench.dispatch(launch, times, { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 });
    bench.submit((encoder) => encoder.resolveQuerySet(querySet, 0, 2, stamps, 0));
    const [start = 0n, end = 0n] = new BigUint64Array((await bench.read(stamps)).buffer);
    return Number(end - start) / 1000;
  };
}

export interface Trial {
  timed: Timed;
  /** How many turns make a sample, where that should not follow from how long they take. */
  times?: number;
  /** Spoils the output after the warm-up, so that only the timed work can make it right. */
  poison: () => Promise<unknown> | void;
  check: () => Promise<WrongData | undefined> | WrongData | undefined;
}

async function turnsInASample(timed: Timed): Promise<number> {
  for (let times = 1; ;) {
    const took = await timed(times);
    if (took > SAMPLE_MICROSECONDS / 2 || times === MOST_REPEATS) return times;
    times = clamp(Math.ceil((times * SAMPLE_MICROSECONDS) / Math.max(took, 100)), times + 1, MOST_REPEATS);
  }
}

/** Names the measurements of one size and unit. Of those, only `viaHost` goes by way of the host. */
export const subjectsOf =
  (size: number, unit: 'us' | 'GB/s', viaHost?: string) =>
  (name: string, title: string): Subject => ({
    name,
    title,
    labels: { size },
    unit,
    usesHost: name === viaHost,
  });

/** Warm up, poison, sample, verify. A subject in GB/s moves `labels.size` bytes each time. */
export async function measure(bench: WebGpuLab, subject: Subject, trial: Trial): Promise<void> {
  const { timed, poison, check } = trial;
  bench.step(subject.title);
  await timed(1);
  const times = trial.times ?? (await turnsInASample(timed));
  await poison();
  await bench.finish();

  async function takeOne() {
    const each = Math.max(1, await timed(times)) / times;
    return [subject.unit === 'GB/s' ? gigabytesPerSecond(Number(subject.labels.size), each) : each];
  }
  const samples = at(await sampleSeries(bench, [subject], takeOne, BUDGET_MICROSECONDS), 0);
  report(bench, subject, samples, await check());
}
