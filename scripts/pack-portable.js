// Packs the built lab and this very Node into one archive, for machines of this kind that have no network.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { create } from 'tar';
import { BUILT_ADDON, cache, root } from './paths.js';

const manifest = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));

/** A package and all that it needs. Optional ones for other platforms were never installed. */
function withDependencies(name) {
  const folder = `node_modules/${name}`;
  if (!existsSync(join(root, folder))) return [];
  const { dependencies, optionalDependencies } = manifest(folder);
  return [folder, ...Object.keys({ ...dependencies, ...optionalDependencies }).flatMap(withDependencies)];
}

if (!existsSync(join(root, BUILT_ADDON))) {
  console.error(
    'The addon is not built, so the archive could not use a GPU. Install a C++ compiler and Python.',
  );
  process.exit(1);
}

const name = `lanelab-${manifest('.').version}-${process.platform}-${process.arch}`;
const stage = join(cache, name);
rmSync(stage, { recursive: true, force: true });
for (const path of [
  'package.json',
  'README.md',
  'LICENSE',
  'docs',
  'content',
  'dist',
  BUILT_ADDON,
  ...withDependencies('libsql'),
  ...withDependencies('@yowasp/clang'),
]) {
  cpSync(join(root, path), join(stage, path), { recursive: true });
}

const node = basename(process.execPath);
cpSync(process.execPath, join(stage, 'runtime', node));
const nodeLicence = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE', '../share/doc/nodejs/copyright']
  .map((path) => join(dirname(process.execPath), path))
  .find((path) => existsSync(path));
if (nodeLicence) cpSync(nodeLicence, join(stage, 'runtime/LICENSE'));

const COMMANDS = {
  lanelab: 'dist/server/cli.js',
  'test-gpu': 'dist/tools/gpu-tests.js',
  bench: 'dist/tools/bench.js',
};
for (const [command, script] of Object.entries(COMMANDS)) {
  if (process.platform === 'win32') {
    writeFileSync(join(stage, `${command}.cmd`), `@"%~dp0runtime\\${node}" "%~dp0${script}" %*\r\n`);
  } else {
    const text = `#!/bin/sh\nhere=$(dirname "$(readlink -f "$0")")\nexec "$here/runtime/${node}" "$here/${script}" "$@"\n`;
    writeFileSync(join(stage, command), text, { mode: 0o755 });
  }
}

const file = join(root, 'portable', `${name}.tar.gz`);
mkdirSync(dirname(file), { recursive: true });
await create({ file, cwd: cache, gzip: true, portable: true }, [name]);
rmSync(stage, { recursive: true });
console.log(file);
