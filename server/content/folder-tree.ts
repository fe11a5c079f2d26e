// The files in and under an author's folder that could be content, wherever they stand.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { builtInContent } from '../basics/paths';
import { EXTENSIONS, isSetAside } from './folders';

const SUBFOLDERS = [...Object.keys(EXTENSIONS), 'figures', 'programs'];
/** With no ending at all, or with one that content has or is mistakenly given. */
const MAY_BE_CONTENT = /^[^.]*$|\.(md|markdown|mdown|mkd|mdx|txt|text|ya?ml|json|svg|cu)$/i;
/** The folder may be someone's whole home, and is looked through twice a second. */
const MAX_OTHER_FOLDERS = 50;
const MAX_OTHER_FILES = 500;

/** A folder that cannot be read, or has just gone, holds nothing. */
function entriesOf(folder: string) {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(
      ({ name }) => !isSetAside(name) && name !== 'node_modules',
    );
    const files = entries.filter((entry) => !entry.isDirectory() && MAY_BE_CONTENT.test(entry.name));
    const folders = entries.filter((entry) => entry.isDirectory());
    const pathOf = ({ name }: { name: string }) => join(folder, name);
    return { files: files.map(pathOf).sort(), folders: folders.map(pathOf).sort() };
  } catch {
    return { files: [], folders: [] };
  }
}

/** All those in the folder and its proper subfolders, and then the nearest of the others. */
export function filesUnder(root: string): string[] {
  const proper = [root, ...SUBFOLDERS.map((name) => join(root, name))];
  const inProper = proper.map(entriesOf);
  const waiting = inProper.flatMap(({ folders }) => folders).filter((folder) => !proper.includes(folder));
  const others: string[] = [];
  for (const [index, folder] of waiting.entries()) {
    if (index >= MAX_OTHER_FOLDERS) break;
    if (resolve(folder) === builtInContent) continue;
    const { files, folders } = entriesOf(folder);
    others.push(...files.slice(0, MAX_OTHER_FILES - others.length));
    waiting.push(...folders.slice(0, MAX_OTHER_FOLDERS));
  }
  return [...inProper.flatMap(({ files }) => files), ...others];
}

/** The same by every path to a file, and another after each save. Nothing for a file that cannot be reached. */
export function fingerprintOf(file: string): string | undefined {
  try {
    const { dev, ino, size, ctimeNs } = statSync(file, { bigint: true });
    return `${dev} ${ino} ${size} ${ctimeNs}`;
  } catch {
    return undefined;
  }
}
