// The runs of a checkup, in order. The terminal and the page both drive it.
import { MiB } from '../basics/units';
import { allGpus } from '../machine/abilities';
import { pairsOf } from '../machine/path-classes';
import type { Machine } from '../machine/schema';
import type { Result, Status } from '../result/result';
import type { Diagnosis } from './advice';
import { diagnoseCheckup } from './diagnose';
import { jobRows, type JobRow } from './jobs';

export interface Test {
  title: string;
  experiment: string;
  params: Record<string, unknown>;
}

export interface Checkup {
  findings: Diagnosis[];
  results: Result[];
  /** Only a full checkup has them. */
  jobs?: JobRow[];
}

type RunTest = (title: string, experiment: string, params?: Test['params']) => Promise<Status>;

/** Each test is a run of its own, so one that hangs does not stop the rest. One that is cancelled does. */
export async function checkUp(
  machine: Machine,
  full: boolean,
  run: (test: Test) => Promise<Result>,
): Promise<Checkup> {
  const results: Result[] = [];
  const runTest: RunTest = async (title, experiment, params = {}) => {
    if (results.at(-1)?.status === 'cancelled') return 'cancelled';
    const result = await run({ title, experiment, params });
    results.push(result);
    return result.status;
  };

  const gpus = allGpus(machine);
  for (const gpu of gpus) await runTest(`GPU ${gpu} by itself`, 'health', { gpu });
  if (gpus.length > 1) await testPeers(runTest, gpus);
  if (full) await runJobs(runTest, gpus);

  const findings = diagnoseCheckup(machine, results);
  return full ? { findings, results, jobs: jobRows(results) } : { findings, results };
}

async function testPeers(runTest: RunTest, gpus: number[]): Promise<void> {
  const size = 16 * MiB;
  await runTest('Which GPUs are peers', 'peer-access');
  const status = await runTest('Every path between them', 'peer-verify', { size });
  if (status !== 'hung' || gpus.length === 2) return;

  // The first pair to hang ended that run, so each pair is tried by itself.
  for (const pair of pairsOf(gpus))
    await runTest(`GPUs ${pair.join(' and ')} only`, 'peer-verify', { size, gpus: pair });
}

async function runJobs(runTest: RunTest, gpus: number[]): Promise<void> {
  if (gpus.length > 1)
    await runTest('Rates between them', 'peer-matrix', { measures: ['both-ways'], size: 32 * MiB });

  // A single GPU is cut into two slices.
  const devices = [Math.max(gpus.length, 2)];
  await runTest('Adding up an array', 'reduction', { devices });
  await runTest('Conjugate gradients', 'conjugate-gradient', { devices });
  await runTest('All-reduce', 'all-reduce', { algorithms: ['ring'], slices: 2 });
  await runTest('Training', 'training', { devices });
  await runTest('A dense FP64 update', 'dense-fp64', { devices });
  await runTest('N bodies', 'nbody', { devices });
}
