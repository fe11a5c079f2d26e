import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The package's own folder, whether this code runs from source or from the bundle. */
export const root = dirname(createRequire(import.meta.url).resolve('lanelab/package.json'));

export const builtInContent = join(root, 'content');
export const pages = join(root, 'dist/web');
export const hardwareChild = join(root, 'dist/server/hardware-child.js');
export const simulatorWorker = join(root, 'dist/server/simulator-worker.js');
export const compilerWorker = join(root, 'dist/server/compiler-worker.js');
export const programWorker = join(root, 'dist/server/program-worker.js');
export const readerWorker = join(root, 'dist/server/reader-worker.js');
export const programChild = join(root, 'dist/server/program-child.js');
export const ncclRank = join(root, 'dist/server/nccl-rank.js');
export const clusterAgent = join(root, 'dist/server/cluster-agent.js');
export const headStartWorker = join(root, 'dist/server/head-start.js');
export const savedParses = join(root, 'dist/server/parses');

/** In the data folder. */
export const REHEARSAL_FILE = 'rehearsal.json';
