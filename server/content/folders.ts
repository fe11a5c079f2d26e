import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import type { z } from 'zod';
import { InputError } from '../../labs/basics/errors';
import { slug } from '../../labs/basics/schemas';
import { LOCAL } from '../../labs/run/target';
import { builtInContent } from '../basics/paths';
import { ContentError, readText } from '../files/read-text';
import { parseYaml } from '../files/yaml';

/** Gathers the problems of many files, so that an author sees them all at once. */
export class Reader {
  readonly problems: string[] = [];

  constructor(private readonly folders: string[]) {}

  /** A file's name is its id. Where two folders have the same one, the later wins. */
  find(subfolder: string, ...extensions: string[]): Map<string, string> {
    const found = new Map<string, string>();
    for (const folder of this.folders.map((top) => join(top, subfolder)).filter((path) => existsSync(path))) {
      for (const name of readdirSync(folder).sort()) {
        const id = basename(name, extname(name));
        if (name.startsWith('.') || !extensions.includes(extname(name).toLowerCase())) continue;
        if (slug.safeParse(id).success && id !== LOCAL) found.set(id, join(folder, name));
        else
          this.problems.push(
            `${join(folder, name)}: a file's name is its id: lowercase letters, digits and hyphens, and not "${LOCAL}"`,
          );
      }
    }
    return found;
  }

  each<Schema extends z.ZodType>(name: string, schema: Schema) {
    const files = this.folders.map((folder) => join(folder, name)).filter((file) => existsSync(file));
    return files.flatMap((file) => this.read(file, (text) => parseYaml(schema, text, file)));
  }

  read<T>(file: string, parse: (text: string) => T): T[] {
    try {
      return [parse(readText(file))];
    } catch (error) {
      if (!(error instanceof ContentError)) throw error;
      this.problems.push(...error.problems);
      return [];
    }
  }

  finish(): void {
    if (this.problems.length > 0) throw new ContentError(this.problems);
  }
}

export function readerFor(ownFolder?: string): Reader {
  if (ownFolder !== undefined && !statSync(ownFolder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError('bad-content', `--content: ${ownFolder} is not a folder.`);
  }
  return new Reader(ownFolder === undefined ? [builtInContent] : [builtInContent, ownFolder]);
}

export const machineFiles = (reader: Reader) =>
  new Map([...reader.find('machines', '.yaml', '.yml'), ...reader.find('recordings', '.json')]);
