// What some suites need from the computer. Without it they skip and say so; under CI they fail.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, it } from 'vitest';
import { hasNvrtc } from '../../scripts/ptx.js';
import { root } from '../../server/basics/paths';
import { headerFolder, standInFolder } from './stand-in';

export const onPath = (...names) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const chromium =
  process.env.LANELAB_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');

const TOOLS = {
  addon: [
    existsSync(join(root, 'native/build/Release/lanelab.node')),
    'the addon: install a C++ compiler and Python',
  ],
  compiler: [onPath('g++'), 'g++'],
  slurm: [onPath('srun'), 'Slurm: install the packages slurmctld, slurmd, slurm-client and munge'],
  prlimit: [onPath('prlimit'), 'prlimit, from util-linux'],
  openssl: [onPath('openssl'), 'openssl'],
  cudaHeader: [headerFolder('cuda.h'), 'cuda.h: run "npm run toolchain"'],
  nvmlHeader: [headerFolder('nvml.h'), 'nvml.h: run "npm run toolchain"'],
  standIn: [
    existsSync(join(standInFolder, 'libcuda.so.1')),
    'the stand-in driver: on Linux with g++, run "npm run toolchain"',
  ],
  nvrtc: [hasNvrtc(), 'NVRTC 12.0: run "npm run toolchain"'],
  chromium: [chromium, 'Chromium: put it on PATH, or set LANELAB_CHROMIUM'],
};

export function suiteNeeding(tools, title, body) {
  const missing = tools.filter((tool) => !TOOLS[tool][0]).map((tool) => TOOLS[tool][1]);
  if (missing.length === 0) return describe(title, body);
  const message = `"${title}" needs ${missing.join('; ')}`;
  return it(title, ({ skip }) => {
    if (process.env.CI) throw new Error(message);
    console.warn(`Skipped: ${message}`);
    skip(message);
  });
}
