// Regenerates native/ptx from native/kernels. The PTX is committed so that users need no toolkit.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cache, root } from './paths.js';
import { NVRTC } from './toolchain.js';

const kernels = join(root, 'native/kernels');
const library = NVRTC.output;
// Without --ftz, each rsqrtf carries three more instructions for numbers too small to matter.
const OPTIONS = ['--gpu-architecture=compute_52', '--std=c++17', '--ftz=true', '--include-path=.'];

export const ptxPath = (module) => join(root, 'native/ptx', `${module}.ptx`);

const filesEnding = (suffix) =>
  readdirSync(kernels)
    .filter((file) => file.endsWith(suffix))
    .sort();
export const modules = () => filesEnding('.cu').map((file) => basename(file, '.cu'));

/** The PTX's first line names its sources by hash, so that staleness shows without a compiler. */
export function stamp(module) {
  const hash = createHash('sha256').update(OPTIONS.join());
  for (const file of [`${module}.cu`, ...filesEnding('.cuh')]) hash.update(readFileSync(join(kernels, file)));
  return `// Made from ${module}.cu by "npm run ptx". Sources: ${hash.digest('hex').slice(0, 16)}\n`;
}

export function compileAll() {
  const compiler = join(cache, 'nvrtc-compile');
  execFileSync('g++', ['-std=c++17', join(root, 'scripts/nvrtc.cc'), library, '-o', compiler]);
  const options = { cwd: kernels, encoding: 'utf8', env: { LD_LIBRARY_PATH: dirname(library) } };
  return modules().map((module) => [
    module,
    stamp(module) + execFileSync(compiler, [`${module}.cu`, ...OPTIONS], options),
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [module, ptx] of compileAll()) writeFileSync(ptxPath(module), ptx);
}
