import { defineConfig } from 'vitest/config';
import { cache } from './scripts/paths.js';
import { SkipReporter } from './tests/support/skip-reporter.js';

const testsIn = (...folders) => folders.map((folder) => `tests/${folder}/**/*.test.ts`);

/** What each `--mode` runs. "test" is Vitest's own default, and so is what "npm test" runs. */
const MODES = {
  // Every folder, but for the two that are too slow or need too much.
  test: { include: testsIn('*'), exclude: testsIn('slurm', 'package') },
  // These start no server or browser that would need a core, so they can have them all.
  quick: { include: testsIn('unit', 'contract', 'native'), maxWorkers: '100%' },
  slurm: { include: testsIn('slurm') },
  package: { include: testsIn('package') },
};

export default defineConfig(({ mode }) => ({
  test: {
    ...MODES[mode],
    globalSetup: 'tests/support/prepare-tools.ts',
    setupFiles: 'tests/support/setup.ts',
    reporters: ['default', new SkipReporter()],
    // No driver is there, so that these tests behave alike with and without a GPU, and never touch one.
    env: { LANELAB_DRIVER_DIR: '/nonexistent', LANELAB_CACHE_DIR: cache },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
}));
