// The one protocol behind every transfer rate: fill, warm up, poison, sample, verify.
import { at, clamp, range } from '../basics/lists';
import { sum } from '../basics/statistics';
import { gigabytesPerSecond } from '../basics/units';
import { copyWords } from '../kernels/copy';
import { threadPerFourWords } from '../kernels/grids';
import type { Labels, Subject } from '../result/result';
import { subrange, WORD } from '../runtime/memory';
import type { Memory, Stream } from '../runtime/runtime';
import type { Lab } from './lab';
import { report, sampleUntilStable } from './sampling';
import { splitIntoLaunches } from './split';

/** A sample holds enough copies to last this long, so that the timer's own cost disappears in it. */
const SAMPLE_MICROSECONDS = 2000;
const MOST_COPIES_PER_SAMPLE = 48;
/** Work this long gains nothing from a gate, and might be too many launches to queue behind one. */
const GATE_BELOW_MICROSECONDS = 20_000;

export interface MeasurementName {
  name: string;
  title: string;
  labels: Labels;
}

export interface Transfer extends MeasurementName {
  destination: Memory;
  source: Memory;
  stream: Stream;
  /** The copy engine, unless given. */
  copyBy?: 'kernel' | { staging: Memory; streams: Stream[] };
  /** The host memory that a copy between GPUs passes through, when they have no peer access. */
  via?: string;
}

interface HostTransfer {
  direction: 'upload' | 'download';
  gpu: number;
  size: number;
  title: string;
}

/** A copy between pinned memory and a GPU, with buffers and a stream of its own. */
export function hostTransfer(lab: Lab, { direction, gpu, size, title }: HostTransfer): Transfer {
  const stream = lab.runtime.streamCreate(gpu);
  const onHost = lab.allocate(`onHost${stream.id}`, 'pinned', size, gpu);
  const onGpu = lab.allocate(`onGpu${stream.id}`, 'device', size, gpu);
  const [source, destination] = direction === 'upload' ? [onHost, onGpu] : [onGpu, onHost];
  return { name: direction, title, labels: { gpu, size }, source, destination, stream };
}

/** The same transfer, marked as running by itself or beside others. */
export function labelled(transfer: Transfer, company: 'alone' | 'together'): Transfer {
  return { ...transfer, title: `${transfer.title}, ${company}`, labels: { ...transfer.labels, company } };
}

/** A route, with its ceiling. One that stops at the host has that of its narrower leg. */
export function routeWithCeiling({ topology }: Lab, from: string, to: string, via?: string) {
  const legs = via ? [topology.route(from, via), topology.route(via, to)] : [topology.route(from, to)];
  const ceiling = Math.min(...legs.map((leg) => leg.ceiling ?? NaN));
  return { route: via ? { from, to, via } : { from, to }, ceiling: ceiling || undefined };
}

function subjectOf(lab: Lab, { name, title, labels, source, destination, via }: Transfer): Subject {
  return {
    name,
    title,
    labels,
    unit: 'GB/s',
    ...routeWithCeiling(lab, lab.partHolding(source), lab.partHolding(destination), via),
  };
}

function copyByKernel(lab: Lab, transfer: Transfer): void {
  const { destination, source, stream } = transfer;
  const inside = lab.partHolding(destination) === lab.partHolding(source);
  const slowest =
    subjectOf(lab, transfer).ceiling ?? (inside ? (lab.card(stream.device).memoryBandwidth ?? 20) / 2 : 1);
  for (const { start, count } of splitIntoLaunches(source.bytes, 1 / (1000 * slowest))) {
    const args = {
      destination: subrange(destination, start, count),
      source: subrange(source, start, count),
      words: count / WORD,
    };
    lab.runtime.launchKernel(copyWords, threadPerFourWords(args.words), args, stream);
  }
}

function enqueue(lab: Lab, transfer: Transfer): void {
  const { destination, source, stream, copyBy } = transfer;
  const betweenGpus =
    source.kind === 'device' && destination.kind === 'device' && source.device !== destination.device;
  if (copyBy === 'kernel') copyByKernel(lab, transfer);
  else if (betweenGpus) lab.runtime.memcpyPeerAsync(destination, source, stream);
  else lab.runtime.memcpyAsync(destination, source, stream);
}

/** The CPU does part of a pageable copy, so only the CPU's clock sees all of it. */
async function timeOnHost(lab: Lab, transfer: Transfer, copies: number): Promise<number> {
  const { runtime } = lab;
  const { destination, source, stream, copyBy } = transfer;
  const start = runtime.host.now();
  for (let copy = 0; copy < copies; copy++) {
    if (typeof copyBy === 'object')
      await runtime.memcpyStaged(destination, source, copyBy.staging, copyBy.streams);
    else enqueue(lab, transfer);
  }
  await runtime.streamSynchronize(stream);
  return runtime.host.now() - start;
}

/** Microseconds that each transfer takes for `copies` copies, all running together. */
async function time(lab: Lab, transfers: Transfer[], copies: number, gated: boolean): Promise<number[]> {
  if (transfers.some(({ source, destination }) => [source.kind, destination.kind].includes('pageable'))) {
    if (transfers.length > 1) throw new Error('Pageable copies block, so they cannot be timed together.');
    return [await timeOnHost(lab, at(transfers, 0), copies)];
  }
  const jobs = transfers.map((transfer) => ({
    stream: transfer.stream,
    enqueue: () => range(copies).forEach(() => enqueue(lab, transfer)),
  }));
  return gated ? lab.timer.gated(jobs) : lab.timer.ungated(jobs);
}

export interface TransferOptions {
  /** Also reports all bytes over the longest time, under this name. */
  total?: MeasurementName;
  /** Leaves out the transfers' own rates. */
  totalOnly?: boolean;
  /** Microseconds to spend on samples, where the usual is too long. */
  budget?: number;
  /** Reports the time of each of this many queued copies, in place of a rate. */
  timePerCopy?: number;
}

/** Measures and reports the rate of each transfer while all run at once, each on its own stream. */
export async function measureTransfers(lab: Lab, transfers: Transfer[], options: TransferOptions = {}) {
  const { verifier, trace } = lab;
  const { total, totalOnly, budget, timePerCopy: timeEach } = options;
  const fill = async () => {
    const patterns = [];
    for (const { source, stream } of transfers) patterns.push(await verifier.fill(source, stream));
    return patterns;
  };
  const probe = async () => Math.max(...(await trace.whilePaused(() => time(lab, transfers, 1, false))));

  // The first copy loads code and touches pages. It only tells how many copies a sample needs.
  let patterns = await fill();
  let once = await probe();
  // The rest carry other words where that is cheap, so that a cache which serves stale ones cannot pass.
  if (transfers.every(({ source }) => source.kind === 'device')) patterns = await trace.whilePaused(fill);
  if (!timeEach && (once < GATE_BELOW_MICROSECONDS || transfers.some(({ copyBy }) => copyBy === 'kernel')))
    once = await probe();
  const copies = timeEach ?? clamp(Math.round(SAMPLE_MICROSECONDS / once), 1, MOST_COPIES_PER_SAMPLE);

  const sizes = transfers.map(({ source }) => source.bytes * copies);
  const figure = (bytes: number, microseconds: number) =>
    timeEach ? microseconds / copies : gigabytesPerSecond(bytes, microseconds);
  const shown = <T>(each: T[], ofAll: T) => (total ? [...(totalOnly ? [] : each), ofAll] : each);
  const takeSample = async () => {
    const times = await time(lab, transfers, copies, once < GATE_BELOW_MICROSECONDS);
    return shown(
      times.map((microseconds, index) => figure(at(sizes, index), microseconds)),
      figure(sum(sizes), Math.max(...times)),
    );
  };
  for (const { destination, stream } of transfers) await verifier.poison(destination, stream);
  await takeSample();

  const own = transfers.map((transfer) => ({
    ...subjectOf(lab, transfer),
    ...(timeEach && { unit: 'us', ceiling: undefined }),
  }));
  const subjects = shown<Subject>(own, { ...at(own, 0), route: undefined, ceiling: undefined, ...total });
  const series = await sampleUntilStable(lab, subjects, takeSample, budget);

  const wrong = [];
  for (const [index, { destination, stream }] of transfers.entries()) {
    wrong.push(await verifier.check(destination, at(patterns, index), stream));
  }
  const verdicts = shown(wrong, wrong.find(Boolean));
  subjects.forEach((subject, index) => report(lab, subject, at(series, index), verdicts[index]));
}
