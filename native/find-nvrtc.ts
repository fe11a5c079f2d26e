// Where NVRTC may be. The driver does not bring it, but a toolkit, a conda environment and PyTorch's wheels each do.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const LIBRARY = /^(?:libnvrtc\.so\.(\d+)|nvrtc64_(\d+)\d_0\.dll)$/;
const BUILT_INS = /^(?:libnvrtc-builtins\.so\.\d+\.\d+|nvrtc-builtins64_\d+\.dll)$/;

export interface FoundNvrtc {
  path: string;
  major: number;
  /** NVRTC loads these by name alone, so they must be in the process before it asks. */
  builtIns: string[];
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // It is not there, or not ours to read.
    return [];
  }
}

const foldersLike = (parent: string, pattern: RegExp) =>
  namesIn(parent)
    .filter((name) => pattern.test(name))
    .map((name) => join(parent, name));

function foldersUnder(prefix: string): string[] {
  const pythons = [...foldersLike(join(prefix, 'lib'), /^python3/), join(prefix, 'Lib')];
  const packages = pythons.flatMap((python) => [
    join(python, 'site-packages'),
    join(python, 'dist-packages'),
  ]);
  const wheels = packages.flatMap((folder) => [
    ...foldersLike(join(folder, 'nvidia'), /^(?:cuda_nvrtc|cu\d+)$/),
    join(folder, 'torch'),
  ]);
  return [prefix, ...wheels].flatMap((folder) =>
    ['lib64', 'lib', 'bin', 'bin/x64', 'Library/bin'].map((name) => join(folder, name)),
  );
}

function foldersToSearch(env: NodeJS.ProcessEnv): string[] {
  if (env.LANELAB_NVRTC_DIR) return [env.LANELAB_NVRTC_DIR];
  const listed = (name: string) => env[name]?.split(delimiter).filter(Boolean) ?? [];
  const prefixes = [
    ...['CUDA_HOME', 'CUDA_PATH', 'CONDA_PREFIX', 'VIRTUAL_ENV'].flatMap(listed),
    ...listed('PATH').flatMap((folder) => [dirname(folder), folder]),
    ...foldersLike('/usr/local', /^cuda/),
    '/opt/cuda',
    join(homedir(), '.local'),
  ];
  return [
    ...listed('LD_LIBRARY_PATH'),
    ...[...new Set(prefixes)].flatMap(foldersUnder),
    ...foldersLike('/usr/lib', /-linux-gnu$/),
  ];
}

/** In the order in which to try them. */
export function findNvrtc(env = process.env): FoundNvrtc[] {
  return foldersToSearch(env).flatMap((folder) => {
    const names = namesIn(folder);
    const builtIns = names.filter((name) => BUILT_INS.test(name)).map((name) => join(folder, name));
    return names.flatMap((name) => {
      const match = LIBRARY.exec(name);
      const path = join(folder, name);
      return match && existsSync(path) ? { path, major: Number(match[1] ?? match[2]), builtIns } : [];
    });
  });
}
