// The doctor's round: which runs to make, and what they add up to. The terminal and the page both drive it.
import { formatQuantity, MiB } from '../basics/units';
import { allGpus } from '../machine/abilities';
import { pairsOf } from '../machine/path-classes';
import type { Machine } from '../machine/schema';
import { Topology } from '../machine/topology';
import type { Result } from '../result/result';
import { explained, type Diagnosis } from './advice';
import { MACHINE_RULES } from './machine-rules';
import { RESULT_RULES } from './result-rules';

export interface Test {
  title: string;
  experiment: string;
  params: Record<string, unknown>;
}

export interface JobRow {
  /** The program of the published table whose communication this has. It is not that program. */
  like: string;
  experiment: string;
  verdict: 'pass' | 'fail' | 'hang' | 'skipped';
  detail: string;
}

export interface Checkup {
  findings: Diagnosis[];
  results: Result[];
  jobs?: JobRow[];
}

const JOBS = [
  { like: 'simpleP2P', experiment: 'peer-verify', facts: ['directRate', 'stagedRate'] },
  {
    like: 'p2pBandwidthLatencyTest',
    experiment: 'peer-matrix',
    facts: ['directBothWays', 'stagedBothWays'],
    about: 'both ways',
  },
  { like: 'simpleMultiGPU', experiment: 'reduction', facts: ['rate'] },
  {
    like: 'conjugateGradientMultiDeviceCG',
    experiment: 'conjugate-gradient',
    facts: ['iterationTime'],
    about: 'an iteration',
  },
  { like: 'TensorFlow ResNet-50', experiment: 'all-reduce', facts: ['busRate'], about: 'bus bandwidth' },
  { like: 'PyTorch DDP', experiment: 'training', facts: ['speedup'], about: 'speed-up' },
  { like: 'minGPT', experiment: 'training', facts: ['throughput'], about: 'examples' },
  { like: 'HPL', experiment: 'dense-fp64', facts: ['gflops'] },
  { like: 'NAMD', experiment: 'nbody', facts: ['gflops'] },
];

const VERDICTS = {
  ok: 'pass',
  corrupt: 'fail',
  failed: 'fail',
  hung: 'hang',
  unsupported: 'skipped',
  cancelled: 'skipped',
} as const;

export const verdictOf = ({ status }: Result): JobRow['verdict'] => VERDICTS[status];

/** What the checks of single GPUs measured, without their counts. */
export const figuresOf = (results: Result[]) =>
  results.flatMap(({ experiment, measurements }) =>
    experiment === 'health' ? measurements.filter(({ unit }) => unit) : [],
  );

/** A failure's own words can quote the system, with its paths and names. */
export const shareableReason = ({ status, reason = '' }: Result) =>
  status === 'failed' ? 'The run failed.' : reason;

function jobRow({ like, experiment, facts, about = '' }: (typeof JOBS)[number], results: Result[]): JobRow {
  const result = results.find((candidate) => candidate.experiment === experiment);
  if (!result) return { like, experiment, verdict: 'skipped', detail: 'It needs two GPUs.' };
  const name = facts.find((fact) => result.facts[fact]) ?? '';
  const figure = result.facts[name];
  const words = [figure && formatQuantity(figure), about, name.startsWith('staged') && '(no peer access)'];
  return {
    like,
    experiment,
    verdict: verdictOf(result),
    detail: result.status === 'ok' ? words.filter(Boolean).join(' ') : shareableReason(result),
  };
}

export function diagnose(machine: Machine, results: Result[]): Diagnosis[] {
  const evidence = { topology: new Topology({ ...machine, faults: [], changes: undefined }), results };
  return explained([...RESULT_RULES, ...MACHINE_RULES].flatMap((rule) => rule(evidence)));
}

/** Each test is a run of its own, so one that hangs does not stop the rest. One that is cancelled does. */
export async function checkUp(
  machine: Machine,
  full: boolean,
  run: (test: Test) => Promise<Result>,
): Promise<Checkup> {
  const gpus = allGpus(machine);
  const results: Result[] = [];
  async function test(title: string, experiment: string, params: Test['params'] = {}) {
    if (results.at(-1)?.status !== 'cancelled') results.push(await run({ title, experiment, params }));
    return results.at(-1)?.status;
  }

  for (const gpu of gpus) await test(`GPU ${gpu} by itself`, 'health', { gpu });
  if (gpus.length > 1) {
    await test('Which GPUs are peers', 'peer-access');
    const size = 16 * MiB;
    if ((await test('Every path between them', 'peer-verify', { size })) === 'hung' && gpus.length > 2) {
      for (const pair of pairsOf(gpus))
        await test(`GPUs ${pair.join(' and ')} only`, 'peer-verify', { size, gpus: pair });
    }
  }
  if (!full) return { findings: diagnose(machine, results), results };

  const devices = [gpus.length > 1 ? gpus.length : 2];
  if (gpus.length > 1)
    await test('Rates between them', 'peer-matrix', { measures: ['both-ways'], size: 32 * MiB });
  await test('Adding up an array', 'reduction', { devices });
  await test('Conjugate gradients', 'conjugate-gradient', { devices });
  await test('All-reduce', 'all-reduce', { algorithms: ['ring'], slices: 2 });
  await test('Training', 'training', { devices });
  await test('A dense FP64 update', 'dense-fp64', { devices });
  await test('N bodies', 'nbody', { devices });
  return { findings: diagnose(machine, results), results, jobs: JOBS.map((job) => jobRow(job, results)) };
}
