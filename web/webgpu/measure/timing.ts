import { at, clamp } from '../../../labs/basics/lists';
import { gigabytesPerSecond } from '../../../labs/basics/units';
import { report, sampleSeries } from '../../../labs/measure/sampling';
import type { Subject, WrongData } from '../../../labs/result/result';
import type { Launch, WebGpuLab } from './lab';

/** Browsers round their clocks to 100 µs or more, so a sample repeats what it times until it lasts this long. */
const SAMPLE_MICROSECONDS = 15_000;
const MAX_REPEATS = 512;
const BUDGET_MICROSECONDS = 80_000;

/** Does something so many times, and gives the microseconds that all of them took. */
export type Timer = (repeats: number) => Promise<number>;

/** Times by the page's clock, and waits for each repeat before the next. */
export function cpuTimer(lab: WebGpuLab, once: () => Promise<unknown>): Timer {
  return async (repeats) => {
    const start = lab.now();
    for (let repeat = 0; repeat < repeats; repeat++) await once();
    return lab.now() - start;
  };
}

/** Times by the page's clock, with all repeats queued first and one wait at the end. */
export function cpuBatchTimer(lab: WebGpuLab, enqueue: (repeats: number) => void): Timer {
  return async (repeats) => {
    const start = lab.now();
    enqueue(repeats);
    await lab.synchronize();
    return lab.now() - start;
  };
}

export const hasTimestamps = ({ device }: WebGpuLab) => device.features.has('timestamp-query');

/** Times by the GPU's own clock, where the adapter offers that. */
export function gpuTimer(lab: WebGpuLab, launch: Launch): Timer {
  if (!hasTimestamps(lab)) return cpuBatchTimer(lab, (repeats) => lab.dispatch(launch, repeats));
  const querySet = lab.device.createQuerySet({ type: 'timestamp', count: 2 });
  const stamps = lab.device.createBuffer({
    size: 16,
    usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
  });
  return async (repeats) => {
    lab.dispatch(launch, repeats, { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 });
    lab.submit((encoder) => encoder.resolveQuerySet(querySet, 0, 2, stamps, 0));
    const [start = 0n, end = 0n] = new BigUint64Array((await lab.read(stamps)).buffer);
    return Number(end - start) / 1000;
  };
}

/** What to time, and how to tell that it was done rightly. */
export interface Benchmark {
  timer: Timer;
  /** How many repeats make a sample, where that should not follow from how long they take. */
  repeats?: number;
  /** Spoils the output after the warm-up, so that only the timed repeats can make it right. */
  poison: () => Promise<unknown> | void;
  check: () => Promise<WrongData | undefined> | WrongData | undefined;
}

/** A benchmark whose output is one number on the CPU, such as a sum or a count. */
export function numberBenchmark(
  lab: WebGpuLab,
  compute: () => Promise<number>,
  check: (found: number) => WrongData | undefined,
): Benchmark {
  let found = NaN;
  return {
    timer: cpuTimer(lab, async () => {
      found = await compute();
    }),
    poison() {
      found = NaN;
    },
    check: () => check(found),
  };
}

async function repeatsPerSample(timer: Timer): Promise<number> {
  let repeats = 1;
  for (;;) {
    const took = await timer(repeats);
    if (took > SAMPLE_MICROSECONDS / 2 || repeats === MAX_REPEATS) return repeats;
    const needed = Math.ceil((repeats * SAMPLE_MICROSECONDS) / Math.max(took, 100));
    repeats = clamp(needed, repeats + 1, MAX_REPEATS);
  }
}

/** Gives a function that names measurements of one size and unit. Only the one called `viaHost` uses the host. */
export function subjectsOf(size: number, unit: 'us' | 'GB/s', viaHost?: string) {
  return (name: string, title: string): Subject => ({
    name,
    title,
    labels: { size },
    unit,
    usesHost: name === viaHost,
  });
}

/** Warms up, poisons, samples and verifies. A subject in GB/s moves `labels.size` bytes in each repeat. */
export async function measure(lab: WebGpuLab, subject: Subject, benchmark: Benchmark): Promise<void> {
  const { timer, poison, check } = benchmark;
  lab.step(subject.title);
  await timer(1);
  const repeats = benchmark.repeats ?? (await repeatsPerSample(timer));
  await poison();
  await lab.synchronize();

  async function takeSample() {
    const microseconds = Math.max(1, await timer(repeats)) / repeats;
    return [
      subject.unit === 'GB/s' ? gigabytesPerSecond(Number(subject.labels.size), microseconds) : microseconds,
    ];
  }
  const samples = at(await sampleSeries(lab, [subject], takeSample, BUDGET_MICROSECONDS), 0);
  report(lab, subject, samples, await check());
}
