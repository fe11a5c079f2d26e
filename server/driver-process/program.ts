// The process in which a learner's program uses real GPUs. Its stdout and stderr are the program's own.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setFlagsFromString } from 'node:v8';
import { runProgram } from '../../labs/programs/run-program';
import { endingOf } from '../../labs/run/ending';
import type { ProgramEnding } from '../../labs/run/program-executors';
import { loadAddon } from '../../native/addon';
import { Driver } from '../../native/driver';
import { NativeProgramRuntime } from '../../native/program-runtime';
import { PROGRAM_REPLIES, replyLine, type ProgramMessage } from '../executors/messages';
import { nodePlatform } from '../executors/node-platform';

// All of the program is compiled before it starts, and none of it in the middle of what it is timing.
setFlagsFromString('--no-liftoff');
setFlagsFromString('--no-wasm-lazy-compilation');

const DESCRIPTORS = { stdout: 1, stderr: 2 };

/** Written at once, so that it keeps its order with what the driver prints for kernels. */
function print(stream: 'stdout' | 'stderr', bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writeSync(DESCRIPTORS[stream], bytes, written);
}

function run({ job, wasm, deviceSource, deadlineMs }: ProgramMessage): ProgramEnding {
  try {
    const addon = loadAddon();
    addon.dieWithParent();
    const hardware = new NativeProgramRuntime(Driver.open(addon), deadlineMs);
    if (deviceSource) hardware.compile(deviceSource, job.slices ? 1 : job.machine.gpus.length);
    const program = { ...job.program, wasm: Buffer.from(wasm, 'base64') };
    return {
      status: 'ok',
      outcome: runProgram({ ...job, program }, job.machine, { hardware }, nodePlatform(print)),
    };
  } catch (error) {
    return endingOf(error);
  }
}

const [line] = (await once(createInterface({ input: process.stdin }), 'line')) as [string];
const ending = run(JSON.parse(line) as ProgramMessage);
// Exiting frees all that the program held.
new Socket({ fd: PROGRAM_REPLIES, readable: false }).write(replyLine({ type: 'end', ending }), () =>
  process.exit(0),
);
