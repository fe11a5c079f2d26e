// The thread in which the compiler runs, one job after another. Nothing can interrupt clang but the end of its thread.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import envPaths from 'env-paths';
import type { CompiledProgram, ProgramSource } from '../../labs/programs/definition/program';
import { compilerWorker } from '../basics/paths';
import { giveWayIfAsked } from '../basics/thread-priority';
import { Cache } from './cache';
import { Compiler } from './compiler';

/** With a program, it asks for that program's device source. */
export interface CompilerJob {
  source: ProgramSource;
  program?: CompiledProgram;
}

/** The time that the compiler spends on its own headers is not the program's, and comes before `reading`. */
export type CompilerReply = { type: 'reading' } | { type: 'done'; answer: unknown };

const send = (reply: CompilerReply) => parentPort?.postMessage(reply);

// This file names each of its chunks by a hash, so it changes whenever any of the compiler's code does.
const version = createHash('sha256').update(readFileSync(compilerWorker)).digest('hex');
const folder = process.env.LANELAB_CACHE_DIR || envPaths('lanelab', { suffix: '' }).cache;
const compiler = new Compiler(new Cache(join(folder, 'compiler'), version), () => send({ type: 'reading' }));

async function carryOut({ source, program }: CompilerJob): Promise<void> {
  send({
    type: 'done',
    answer: await (program ? compiler.deviceSource(source, program) : compiler.compile(source)),
  });
}

giveWayIfAsked();
parentPort?.on('message', (job: CompilerJob) => void carryOut(job));
