// Fetches what only maintainers need: NVRTC to make PTX, and NVIDIA's headers for the stand-in driver and to test
// our declarations. "npm test" does this itself, and carries on if it cannot.
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onPath } from './on-path.js';
import { cache, root } from './paths.js';
import { update } from './stamps.js';

// Each is a step with a stamp. Its name is also its folder in .cache, and its settings say what to install.
export const HEADERS = {
  name: 'cuda-headers',
  title: 'NVIDIA’s headers',
  settings: [
    '--no-deps',
    'cuda-nvml-dev=13.2',
    'cuda-cudart-dev_linux-64=13.2',
    'cuda-crt-dev_linux-64=13.2',
    'cuda-nvrtc-dev=13.2',
  ],
  output: join(cache, 'cuda-headers/targets/x86_64-linux/include'),
};
export const NVRTC = {
  name: 'nvrtc',
  title: 'NVRTC',
  // 12.0, because later versions write PTX that driver 525 cannot read.
  settings: ['cuda-nvrtc=12.0'],
  output: join(cache, 'nvrtc/lib/libnvrtc.so.12'),
};

/** Its message says how to get the toolchain, in words that fit the last line of "npm test". */
export class ToolchainError extends Error {}

function findInstaller() {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new ToolchainError('use Linux on x86-64, the only system that the toolchain is fetched for');
  }
  const installer = onPath('micromamba', 'mamba', 'conda');
  if (!installer) throw new ToolchainError('put micromamba, mamba or conda on PATH, and run this again');
  return installer;
}

function install(step, timeout) {
  const installer = findInstaller();
  const prefix = join(cache, step.name);
  console.error(`Fetching ${step.title}…`);
  rmSync(prefix, { recursive: true, force: true });
  const args = ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...step.settings];
  const result = spawnSync(installer, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
    timeout,
    killSignal: 'SIGKILL',
  });
  if (result.status === 0) return;

  const log = join(cache, 'toolchain.log');
  writeFileSync(log, [result.stdout, result.stderr, result.error].join(''));
  const ending = result.error?.code === 'ETIMEDOUT' ? 'took too long' : 'failed';
  throw new ToolchainError(
    `${basename(installer)} ${ending}, so check the network and ${relative(root, log)}, and run "npm run toolchain"`,
  );
}

/** Fetches what is not there yet. `timeout` is in milliseconds, for each part. */
export function fetchToolchain({ timeout } = {}) {
  for (const step of [HEADERS, NVRTC]) update(step, () => install(step, timeout));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    fetchToolchain();
  } catch (error) {
    if (!(error instanceof ToolchainError)) throw error;
    console.error(`The toolchain was not fetched: ${error.message}.`);
    process.exit(1);
  }
}
