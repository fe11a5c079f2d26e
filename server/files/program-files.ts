// Reads a .cu file, and the headers of its own that it includes. The compiler sees no other file of this computer's.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { InputError, messageOf } from '../../labs/basics/errors';
import { formatBytes } from '../../labs/basics/units';
import { includesOf, LAB_HEADERS, renameInclude } from '../../labs/programs/definition/includes';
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

/** The compiler's name for a file: its path from the nearest of the folders that holds it. Gives nothing if none does. */
function nameWithin(folders: string[], path: string): string | undefined {
  const ways = folders
    .map((folder) => relative(realpathSync(folder), realpathSync(path)))
    .sort((a, b) => a.length - b.length);
  return ways.find((way) => !way.startsWith('..') && !isAbsolute(way))?.replaceAll(sep, '/');
}

/** Looks beside the file that includes it, and then in each folder. */
function findHeader(included: string, includer: string, folders: string[]) {
  if (!HEADER.test(included) || isAbsolute(included) || LAB_HEADERS.includes(included)) return undefined;
  for (const folder of [dirname(includer), ...folders]) {
    const path = join(folder, included);
    const name = existsSync(path) && nameWithin(folders, path);
    if (name) return { path, name };
  }
  return undefined;
}

export function readProgram(path: string, includeFolders: string[], defines: string[]): ProgramSource {
  const absent = includeFolders.find((folder) => !existsSync(folder) || !statSync(folder).isDirectory());
  if (absent !== undefined)
    throw new InputError('bad-usage', `-I names a folder of headers, and there is no folder "${absent}".`);
  const file = basename(path);
  const folders = [dirname(path), ...includeFolders];
  const main = { path, text: readSource(path, LIMITS.sourceBytes) };
  const files = new Map([[file, main]]);
  let headerBytes = 0;

  // A map's iterator also reaches what is added later.
  for (const includer of files.values()) {
    for (const included of includesOf(includer.text)) {
      const header = findHeader(included, includer.path, folders);
      if (!header) continue;
      // The compiler's file system knows no "..", so each header has one name there.
      if (included !== header.name) includer.text = renameInclude(includer.text, included, header.name);
      if (files.has(header.name)) continue;
      files.set(header.name, { path: header.path, text: readSource(header.path, LIMITS.headerBytes) });
      headerBytes += statSync(header.path).size;
      if (headerBytes > LIMITS.headerBytes || files.size > LIMITS.headerFiles + 1) {
        const limit = `${LIMITS.headerFiles} files or ${formatBytes(LIMITS.headerBytes)}`;
        throw new InputError(
          'too-large',
          `The headers that ${file} includes are over the limit of ${limit}.`,
        );
      }
    }
  }
  files.delete(file);
  return {
    file,
    text: main.text,
    headers: Object.fromEntries([...files].map(([name, { text }]) => [name, text])),
    defines,
  };
}
