// Compiles on the server's own compiler thread, and simulates in this one, so that a program can be run many times.
import { afterAll } from 'vitest';
import { simulateProgram } from '../../labs/run/simulate-program';
import { CompilerThread } from '../../server/executors/compiler-thread';
import { nodePlatform } from '../../server/executors/node-platform';
import { builtIn } from '../support/machines';

const compiler = new CompilerThread();
afterAll(() => compiler.close());

const sourceOf = (text) => ({ file: 'program.cu', text, headers: {}, defines: [] });

export const compile = (text) => compiler.compile(sourceOf(text));

export async function compiled(text) {
  const { program, diagnostics } = await compile(text);
  if (!program) throw new Error(JSON.stringify(diagnostics));
  return program;
}

export const deviceSourceOf = async (text) => compiler.deviceSource(sourceOf(text), await compiled(text));

export function simulate(program, { machine = builtIn('teaching-rig'), args = [], slices } = {}) {
  const printed = { stdout: '', stderr: '' };
  const platform = nodePlatform((stream, bytes) => (printed[stream] += Buffer.from(bytes).toString()));
  const outcome = simulateProgram({ program, machine, args: args.map(String), slices }, platform);
  return { ...outcome, ...printed };
}

export const run = async (text, options) => simulate(await compiled(text), options);
