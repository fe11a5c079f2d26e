// Vitest's global set-up. It fetches, builds or finds each tool that a suite may need, once for the whole run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onPath } from '../../scripts/on-path.js';
import { BUILT_ADDON, root } from '../../scripts/paths.js';
import { isUpToDate } from '../../scripts/stamps.js';
import { fetchToolchain, NVRTC, ToolchainError } from '../../scripts/toolchain.js';
import { buildStandIn, headerFolder } from './stand-in';

/** A network that never answers must not hold up the tests. "npm run toolchain" has no limit. */
const FETCH_TIMEOUT_MS = 120_000;

/** Gives the advice for getting the toolchain, if the fetch failed. */
function tryToFetchToolchain() {
  try {
    fetchToolchain({ timeout: FETCH_TIMEOUT_MS });
    return undefined;
  } catch (error) {
    if (error instanceof ToolchainError) return error.message;
    throw error;
  }
}

async function findChromium() {
  const chosen = process.env.LANELAB_CHROMIUM || onPath('chromium', 'chromium-browser', 'google-chrome');
  if (chosen) return chosen;
  const playwright = await import('@playwright/test');
  return [
    playwright.chromium.executablePath(),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  ].find((path) => existsSync(path));
}

function standInAdvice(toolchainAdvice) {
  if (process.platform !== 'linux') return 'use Linux';
  if (!onPath('g++')) return 'install g++';
  return toolchainAdvice;
}

export async function setup(project) {
  const quick = project.vite.config.mode === 'quick';
  const fetchAdvice = quick ? undefined : tryToFetchToolchain();
  const toolchainAdvice = fetchAdvice ?? 'run "npm run toolchain"';

  // `found` is true or a path if the tool is there. If not, `advice` says how to get it.
  project.provide('tools', {
    addon: {
      name: 'the addon',
      found: existsSync(join(root, BUILT_ADDON)),
      advice: 'install a C++ compiler and Python',
    },
    compiler: { name: 'a C++ compiler', found: onPath('g++'), advice: 'install g++' },
    slurm: {
      name: 'Slurm',
      found: onPath('srun'),
      advice: 'install slurmctld, slurmd, slurm-client and munge',
    },
    prlimit: { name: 'prlimit', found: onPath('prlimit'), advice: 'on Linux, install util-linux' },
    openssl: { name: 'openssl', found: onPath('openssl', 'openssl.exe'), advice: 'put it on PATH' },
    cudaHeader: { name: 'cuda.h', found: headerFolder('cuda.h'), advice: toolchainAdvice },
    nvmlHeader: { name: 'nvml.h', found: headerFolder('nvml.h'), advice: toolchainAdvice },
    standIn: { name: 'the stand-in driver', found: buildStandIn(), advice: standInAdvice(toolchainAdvice) },
    nvrtc: { name: 'NVRTC', found: isUpToDate(NVRTC), advice: toolchainAdvice },
    chromium: {
      name: 'Chromium',
      found: await findChromium(),
      advice: 'run "npx playwright install chromium", or set LANELAB_CHROMIUM to its path',
    },
  });
}
