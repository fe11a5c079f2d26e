// A stamp in .cache records that a step ran to its end, and on which inputs. A step's output proves neither.
//
// A step is { name, inputs, settings, output }. `inputs` are files and folders, `settings` is whatever else decides
// the result, and `output` is a path that the step makes. Paths are absolute, or start at the checkout's root.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { cache, root } from './paths.js';

function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name !== 'build');
  return names.sort().flatMap((name) => filesUnder(join(path, name)));
}

function fingerprint({ inputs = [], settings = [] }) {
  const hash = createHash('sha256').update([process.platform, process.arch, ...settings].join(' '));
  for (const file of inputs.flatMap((input) => filesUnder(resolve(root, input)))) {
    hash.update(relative(root, file)).update(readFileSync(file));
  }
  return hash.digest('hex');
}

const stampOf = (step) => join(cache, `${step.name}.stamp`);

export function isUpToDate(step) {
  if (!existsSync(resolve(root, step.output)) || !existsSync(stampOf(step))) return false;
  return readFileSync(stampOf(step), 'utf8') === fingerprint(step);
}

/** Calls `make` unless the step is up to date. If `make` throws or is interrupted, the step is left with no stamp. */
export function update(step, make) {
  if (isUpToDate(step)) return;
  // Taken first, so that an input edited meanwhile makes the step run again.
  const stamp = fingerprint(step);
  mkdirSync(cache, { recursive: true });
  rmSync(stampOf(step), { force: true });
  make();
  writeFileSync(stampOf(step), stamp);
}
