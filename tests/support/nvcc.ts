// NVIDIA's compiler, as the peer of the lab's own.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onPath } from '../../scripts/on-path.js';
import { scratchFolder } from './lab';

export const nvcc = onPath('nvcc');

/** Gives the path of the executable. */
export function compileWithNvcc(program, options = ['-arch=native']) {
  const folder = scratchFolder();
  const openMp = program.includes('omp.h') ? ['-Xcompiler', '-fopenmp'] : [];
  writeFileSync(join(folder, 'program.cu'), program);
  execFileSync(nvcc, [...options, ...openMp, '-w', '-o', 'program', 'program.cu'], { cwd: folder });
  return join(folder, 'program');
}

export const outputOf = (executable, args = []) =>
  execFileSync(executable, args, { encoding: 'utf8', timeout: 30_000, stdio: 'pipe' });
