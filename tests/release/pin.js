// Pins a release: makes its fixtures, and saves its answers and its public names in pinned/COMMIT.
//
//   1. Copy the last release's `content` folder to pinned/COMMIT, and add what the formats have gained.
//   2. Add the new routes and kinds of work to names/ and make/play-class.ts.
//   3. Run `npm run toolchain`, since the stand-in driver plays the hardware.
//   4. Run `node tests/release/pin.js CHECKOUT`, where CHECKOUT is a built checkout of the release.
//
// Never pin a commit twice. Its fixtures stand for files that users already have.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

if (process.argv.length !== 3) {
  console.error('Usage: node tests/release/pin.js CHECKOUT');
  process.exit(2);
}
const checkout = resolve(process.argv[2]);
const commit = execFileSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: checkout, encoding: 'utf8' });

// As in the tests, so that no answer depends on this computer's GPUs.
process.env.LANELAB_DRIVER_DIR = '/nonexistent';

// The release's own helpers start the release's own build.
const alias = [{ find: /^.*\/support\/(lab|class)$/, replacement: join(checkout, 'tests/support/$1.ts') }];
const entry = fileURLToPath(new URL('make/fixtures.ts', import.meta.url));
const { module } = await runnerImport(entry, { resolve: { alias } });
await module.pinRelease(commit.trim());
