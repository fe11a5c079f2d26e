// Reads a .cu file, and the headers of its own that it includes. The compiler sees no other file of this computer's.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative } from 'node:path';
import { InputError, messageOf } from '../../labs/basics/errors';
import { formatBytes } from '../../labs/basics/units';
import { includesOf } from '../../labs/programs/definition/includes';
import { LIMITS } from '../../labs/programs/definition/limits';
import type { ProgramSource } from '../../labs/programs/definition/program';
import { cleanSource } from '../../labs/run/program-request';

/** Only a header can be included, so that a program cannot print whatever lies beside it. */
const HEADER = /\.(?:h|hh|hpp|hxx|cuh|cu|inl|inc)$/i;

/** A byte that is not UTF-8, as in a comment from an old editor, becomes a replacement character. */
function readSource(path: string, mostBytes: number): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > mostBytes) throw new Error(`it is over the limit of ${formatBytes(mostBytes)}`);
    return cleanSource(readFileSync(path, 'utf8'));
  } catch (error) {
    throw new InputError('bad-program', `${path}: cannot be read: ${messageOf(error)}`);
  }
}

function isInside(folder: string, path: string): boolean {
  const way = relative(realpathSync(folder), realpathSync(path));
  return !way.startsWith('..') && !isAbsolute(way);
}

function findHeader(name: string, folders: string[]): string | undefined {
  if (!HEADER.test(name) || posix.isAbsolute(name) || name.startsWith('..')) return undefined;
  const folder = folders.find(
    (candidate) => existsSync(join(candidate, name)) && isInside(candidate, join(candidate, name)),
  );
  return folder && join(folder, name);
}

export function readProgram(path: string, includeFolders: string[], defines: string[]): ProgramSource {
  const absent = includeFolders.find((folder) => !existsSync(folder) || !statSync(folder).isDirectory());
  if (absent !== undefined)
    throw new InputError('bad-usage', `-I names a folder of headers, and there is no folder "${absent}".`);
  const file = basename(path);
  const folders = [dirname(path), ...includeFolders];
  const texts = new Map([[file, readSource(path, LIMITS.sourceBytes)]]);
  let headerBytes = 0;

  // A map's iterator also reaches what is added later.
  for (const [includer, text] of texts) {
    for (const included of includesOf(text).filter((name) => !posix.isAbsolute(name))) {
      const names = [posix.join(posix.dirname(includer), included), posix.normalize(included)];
      const name = names.find((candidate) => findHeader(candidate, folders));
      const found = name && !texts.has(name) && findHeader(name, folders);
      if (!found) continue;
      texts.set(name, readSource(found, LIMITS.headerBytes));
      headerBytes += statSync(found).size;
      if (headerBytes > LIMITS.headerBytes || texts.size > LIMITS.headerFiles + 1) {
        const limit = `${LIMITS.headerFiles} files or ${formatBytes(LIMITS.headerBytes)}`;
        throw new InputError(
          'too-large',
          `The headers that ${file} includes are over the limit of ${limit}.`,
        );
      }
    }
  }
  const text = texts.get(file) ?? '';
  texts.delete(file);
  return { file, text, headers: Object.fromEntries(texts), defines };
}
