// Times copies between host and GPU, as CUDA's bandwidthTest does. Copies of pinned memory are timed by events. Those
// of pageable memory are timed by the CPU's clock, since the CPU does part of them.
import { at, range, unique } from '../basics/lists';
import { formatBytes, GiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { halfRateSize, sweepSizes } from '../measure/sweep';
import { measureTransfers, sourceAndDestination, type Transfer } from '../measure/transfers';
import { percent, ratio, type Reading } from '../result/readings';
import { subrange } from '../runtime/memory';

const METHODS = {
  pageable: 'pageable memory',
  pinned: 'pinned memory',
  staged: 'pageable memory, staged by threads',
  kernel: 'pinned memory, by a kernel',
};
type Method = keyof typeof METHODS;

const STAGING_CHUNK = 2 * MiB;
const SWEEP_BUDGET_MICROSECONDS = 8000;
/** Two rates must differ by more than this to be called different. */
const MARGIN = 1.1;
const NEAR_CEILING_PERCENT = 70;
/** A sweep is still rising if its last rate is this many times the one before. */
const STILL_RISING = 1.25;

const memoryKindOf = (method: Method) => (method === 'pinned' || method === 'kernel' ? 'pinned' : 'pageable');

/** What a run is about follows from what it was asked to compare. */
function questionOf({ methods, sweep }: { methods: Method[]; sweep: boolean }) {
  const has = (method: Method) => methods.includes(method);
  if (sweep) return 'size';
  if (has('pageable') && has('pinned')) return 'pinning';
  if (has('pageable') && has('staged')) return 'staging';
  return 'ceiling';
}

function sizeOutcome(curve: Reading[]) {
  const lastRise = ratio(curve.at(-1), curve.at(-2)) ?? Infinity;
  return lastRise > STILL_RISING ? 'still-rising' : 'levels-off';
}

function pinningOutcome(pinnedGain = 1) {
  if (pinnedGain > MARGIN) return 'pinned-faster';
  if (pinnedGain < 1 / MARGIN) return 'pageable-faster';
  return 'too-close-to-call';
}

function stagingOutcome(stagingGain = 1) {
  return stagingGain > MARGIN ? 'staging-faster' : 'staging-no-gain';
}

function ceilingOutcome(shareOfCeiling?: number) {
  if (shareOfCeiling === undefined || shareOfCeiling > 100) return 'no-ceiling';
  return shareOfCeiling >= NEAR_CEILING_PERCENT ? 'near-ceiling' : 'far-below-ceiling';
}

export default defineExperiment({
  id: 'host-copy',
  version: 1,
  title: 'Copy between host and GPU',
  summary: 'Sends a buffer across PCIe, each way, from different kinds of host memory.',
  params: {
    gpu: param.gpu(),
    size: param.size('Size', { min: 16, max: GiB, initial: 64 * MiB }),
    directions: param.choices('Directions', ['upload', 'download']),
    methods: param.choices('Methods', Object.keys(METHODS) as Method[]),
    threads: param.integer('Staging threads', { min: 1, max: 16, initial: 4 }),
    sweep: param.flag('Sweep the sizes below it'),
  },
  needs: { discreteGpu: true },
  facts: {
    size: fact('B', 'The size of the copy; in a sweep, the largest'),
    threads: fact('', 'The number of staging threads'),
    ceiling: fact('GB/s', "The route's narrowest link, after encoding"),
    pinnedUpload: fact('GB/s', 'Pinned memory to the GPU'),
    pinnedDownload: fact('GB/s', 'The GPU to pinned memory'),
    pageableUpload: fact('GB/s', 'Pageable memory to the GPU'),
    pageableDownload: fact('GB/s', 'The GPU to pageable memory'),
    stagedUpload: fact('GB/s', 'Pageable memory to the GPU, staged by threads'),
    stagedDownload: fact('GB/s', 'The GPU to pageable memory, staged by threads'),
    kernelUpload: fact('GB/s', 'A kernel reading pinned memory'),
    kernelDownload: fact('GB/s', 'A kernel writing pinned memory'),
    pinnedGain: fact('x', 'The pinned rate over the pageable rate'),
    stagingGain: fact('x', 'The staged rate over the pageable rate'),
    shareOfCeiling: fact('%', 'The best rate over the ceiling'),
    smallestSize: fact('B', 'The smallest copy of a sweep'),
    smallestRate: fact('GB/s', 'The rate of that copy'),
    smallestTime: fact('us', 'The time of that copy: almost all of it is fixed cost'),
    halfRateSize: fact('B', 'The size at which a sweep reaches half of its best rate'),
  },
  outcomes: {
    'pinned-faster': 'Pinned memory was clearly faster than pageable memory.',
    'too-close-to-call': 'Pinned and pageable memory were within 10% of each other.',
    'pageable-faster': 'Pageable memory was faster than pinned memory.',
    'staging-faster': "Staging by threads was clearly faster than the driver's own pageable copy.",
    'staging-no-gain': "Staging by threads gained nothing on the driver's own pageable copy.",
    'levels-off': 'The rate climbed with the size, then levelled off.',
    'still-rising': 'The rate was still climbing at the largest size.',
    'near-ceiling': "The copy used most of the route's ceiling.",
    'far-below-ceiling': "The copy used less than 70% of the route's ceiling.",
    'no-ceiling':
      'The link could not be read, or is not what it claims, so there is no ceiling to compare with.',
  },
  outcomesFor(params) {
    const question = questionOf(params);
    if (question === 'size') return ['levels-off', 'still-rising'];
    if (question === 'pinning') return ['pinned-faster', 'too-close-to-call', 'pageable-faster'];
    if (question === 'staging') return ['staging-faster', 'staging-no-gain'];
    return ['near-ceiling', 'far-below-ceiling', 'no-ceiling'];
  },

  async measure(lab, { gpu, size, directions, methods, threads, sweep }) {
    const { runtime } = lab;
    lab.step('Set up');
    const stream = runtime.streamCreate(gpu);
    const onGpu = lab.allocate('onGpu', 'device', size, gpu);
    const kinds = unique(methods.map(memoryKindOf));
    const hostBuffers = kinds.map((kind) => lab.allocate(kind, kind, size, gpu));
    // The other methods use cudaMemcpyAsync.
    const copyBy: Partial<Record<Method, Transfer['copyBy']>> = { kernel: 'kernel' };
    if (methods.includes('staged')) {
      const staging = lab.allocate('staging', 'pinned', 2 * threads * STAGING_CHUNK, gpu);
      copyBy.staged = { staging, streams: range(threads).map(() => runtime.streamCreate(gpu)) };
    }
    const sizes = sweep ? sweepSizes(size) : [size];
    const budget = sweep ? SWEEP_BUDGET_MICROSECONDS : undefined;

    for (const direction of directions) {
      for (const method of methods) {
        const title = `${direction === 'upload' ? 'Upload from' : 'Download to'} ${METHODS[method]}`;
        const onHost = at(hostBuffers, kinds.indexOf(memoryKindOf(method)));
        for (const bytes of sizes) {
          lab.step(sweep ? `${title}, ${formatBytes(bytes)}` : title);
          const transfer = {
            name: direction,
            title,
            labels: { gpu, method, size: bytes },
            ...sourceAndDestination(direction, subrange(onHost, 0, bytes), subrange(onGpu, 0, bytes)),
            stream,
            copyBy: copyBy[method],
          };
          await measureTransfers(lab, [transfer], { budget });
        }
      }
    }
  },

  conclude(readings, params, topology) {
    const { gpu, size, threads, methods, sweep } = params;
    const direction = at(params.directions, 0);
    const rate = (name: string, method: Method) => readings.find(name, { method, size });
    const { ceiling } = topology.hostRoute(gpu);
    const pinnedGain = ratio(rate(direction, 'pinned'), rate(direction, 'pageable'));
    const stagingGain = ratio(rate(direction, 'staged'), rate(direction, 'pageable'));
    const rates = readings.all(direction, { size }).map(({ value }) => value);
    const shareOfCeiling = percent(Math.max(...rates), ceiling);
    const curveMethod = methods.includes('pinned') ? 'pinned' : at(methods, 0);
    const curve = sweep ? readings.all(direction, { method: curveMethod }) : [];
    const smallestRate = curve[0];
    const smallestSize = smallestRate && Number(smallestRate.labels.size);

    const answers = {
      size: sizeOutcome(curve),
      pinning: pinningOutcome(pinnedGain),
      staging: stagingOutcome(stagingGain),
      ceiling: ceilingOutcome(shareOfCeiling),
    } as const;

    return {
      outcome: answers[questionOf(params)],
      facts: {
        size,
        ceiling,
        pinnedGain,
        stagingGain,
        shareOfCeiling,
        smallestSize,
        threads: methods.includes('staged') ? threads : undefined,
        pinnedUpload: rate('upload', 'pinned'),
        pinnedDownload: rate('download', 'pinned'),
        pageableUpload: rate('upload', 'pageable'),
        pageableDownload: rate('download', 'pageable'),
        stagedUpload: rate('upload', 'staged'),
        stagedDownload: rate('download', 'staged'),
        kernelUpload: rate('upload', 'kernel'),
        kernelDownload: rate('download', 'kernel'),
        smallestRate,
        smallestTime: ratio(ratio(smallestSize, smallestRate), 1000),
        halfRateSize: halfRateSize(curve),
      },
    };
  },
});
