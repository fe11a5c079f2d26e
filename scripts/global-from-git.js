// Makes "npm install -g git+URL" work, in spite of a fault in npm.
//
// npm clones the repository into its cache, and runs a second npm there to install the build's tools. That one
// inherits --global, so it instead replaces the package's global folder, dependencies and all, with a link to the
// clone. The first npm then calls "prepare", unpacks the package through the link, and deletes the clone.
// So "prepare" has npm exchange the link for a real copy with its dependencies, as --install-links would have done.
import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { root } from './paths.js';

const realPath = (path) => (existsSync(path) ? realpathSync(path) : path);

function isLinkedTemporaryClone() {
  const { npm_config_cache: npmCache, npm_config_global_prefix: prefix } = process.env;
  if (!npmCache || !prefix) return false;
  // A checkout that its owner has linked, with "npm link" or "npm install -g .", must stay linked.
  if (!realPath(root).startsWith(realPath(npmCache) + sep)) return false;
  const packages = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  return realPath(join(prefix, packages, 'lanelab')) === realPath(root);
}

export function replaceLinkToTemporaryClone() {
  // The second npm calls "prepare" too, with this set, while it is still at work in the global folder.
  if (process.env._PACOTE_NO_PREPARE_ || !isLinkedTemporaryClone()) return;
  // The first npm runs the install scripts afterwards.
  execSync('npm install --global --install-links --ignore-scripts .', { cwd: root, stdio: 'inherit' });
}
