// A worker thread that simulates programs, one after another, each in a sandbox of its own.
import { parentPort } from 'node:worker_threads';
import { endingOf } from '../../labs/run/ending';
import type { ProgramEnding, ProgramJob } from '../../labs/run/program-executors';
import { simulateProgram } from '../../labs/run/simulate-program';
import { giveWayIfAsked } from '../basics/thread-priority';
import { nodePlatform } from './node-platform';

function simulate(job: ProgramJob): ProgramEnding {
  const printed = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const platform = nodePlatform((stream, bytes) => printed[stream].push(Buffer.from(bytes)));
  try {
    const outcome = simulateProgram(job, platform);
    return {
      status: 'ok',
      outcome,
      stdout: Buffer.concat(printed.stdout).toString(),
      stderr: Buffer.concat(printed.stderr).toString(),
    };
  } catch (error) {
    return endingOf(error);
  }
}

giveWayIfAsked();
parentPort?.on('message', (job: ProgramJob) => parentPort?.postMessage(simulate(job)));
