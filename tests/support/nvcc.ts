// NVIDIA's compiler, as the peer of the lab's own.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onPath } from '../../scripts/on-path.js';
import { scratchFolder } from './lab';

const execute = promisify(execFile);

export const nvcc = onPath('nvcc');

/** Gives the path of the executable. */
export async function compileWithNvcc(program, options = ['-arch=native']) {
  const folder = scratchFolder();
  const openMp = program.includes('omp.h') ? ['-Xcompiler', '-fopenmp'] : [];
  writeFileSync(join(folder, 'program.cu'), program);
  await execute(nvcc, [...options, ...openMp, '-w', '-o', 'program', 'program.cu'], { cwd: folder });
  return join(folder, 'program');
}

export const outputOf = async (executable, args = []) =>
  (await execute(executable, args, { timeout: 30_000 })).stdout;
