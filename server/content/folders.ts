import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, extname, join, sep } from 'node:path';
import { InputError, messageOf } from '../../labs/basics/errors';
import { slug } from '../../labs/basics/schemas';
import { LOCAL } from '../../labs/run/target';
import { builtInContent } from '../basics/paths';
import { ContentError, readText } from '../files/read-text';
import { yamlWarnings } from '../files/yaml';

const NAMING_RULE = `a file's name is its id: lowercase letters, digits and hyphens, and not "${LOCAL}"`;

/** The subfolders in which every file is loaded, and the endings that those files have. */
export const EXTENSIONS = {
  lessons: ['.md'],
  plans: ['.yaml', '.yml'],
  machines: ['.yaml', '.yml'],
  recordings: ['.json'],
};

export const isBuiltInFile = (file: string) => file.startsWith(join(builtInContent, sep));

/** A hidden file or folder, or one that its author keeps out of the course. */
export const isSetAside = (name: string) => /^[._]/.test(name);

/** Reads the content folders. It gathers the problems of many files, so that an author sees them all at once. */
export class ContentReader {
  readonly problems: string[] = [];
  /** Mistakes in spite of which a file is served. */
  readonly warnings: string[] = [];
  /** What a server does about each broken file. */
  readonly consequences: string[] = [];
  private readonly texts = new Map<string, string>();

  constructor(private readonly folders: string[]) {}

  /** The path of this file or subfolder, in each folder that has it. */
  existing(name: string): string[] {
    return this.folders.map((folder) => join(folder, name)).filter((path) => existsSync(path));
  }

  filesIn(subfolder: string, extensions: string[]): string[] {
    const isLoaded = (name: string) => !isSetAside(name) && extensions.includes(extname(name).toLowerCase());
    return this.existing(subfolder).flatMap((folder) => {
      const names = this.attempt(folder, () => readdirSync(folder).sort()) ?? [];
      return names.filter(isLoaded).map((name) => join(folder, name));
    });
  }

  /** A file's name is its id. Where two folders have the same one, the later wins. */
  find(subfolder: string, ...extensions: string[]): Map<string, string> {
    const found = new Map<string, string>();
    for (const file of this.filesIn(subfolder, extensions)) {
      const id = basename(file, extname(file));
      if (slug.safeParse(id).success && id !== LOCAL) found.set(id, file);
      else this.problems.push(`${file}: ${NAMING_RULE}`);
    }
    return found;
  }

  /** A file that a lesson names. Several lessons may, and it is read once. */
  text(name: string): string {
    const known = this.texts.get(name);
    if (known !== undefined) return known;
    const file = this.existing(name).at(-1);
    if (!file) throw new InputError('bad-content', `the content folder has no file ${name}`);
    const text = readText(file);
    this.texts.set(name, text);
    return text;
  }

  /** Whether `text` takes this file from the author's own folder. */
  isOwn(name: string): boolean {
    return this.existing(name).some((file) => !isBuiltInFile(file));
  }

  /** Gives nothing if the file has problems. */
  read<T>(file: string, parse: (text: string) => T): T | undefined {
    return this.attempt(file, () => {
      const text = readText(file);
      const parsed = parse(text);
      if (/\.ya?ml$/i.test(file) && !isBuiltInFile(file)) this.warnings.push(...yamlWarnings(text, file));
      return parsed;
    });
  }

  /** Gives the last good version of something whose file is broken, and notes what becomes of it. */
  fallBack<T>(what: string, lastGood: T | undefined, ifLeftOut = ''): T | undefined {
    this.consequences.push(
      lastGood
        ? `${what} is served as it last was, until the server stops.`
        : `${what} is left out. ${ifLeftOut}`.trim(),
    );
    return lastGood;
  }

  /** Whatever goes wrong is this file's problem, and must not keep the others from being read. */
  private attempt<T>(file: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.problems.push(
        ...(error instanceof ContentError ? error.problems : [`${file}: ${messageOf(error)}`]),
      );
      return undefined;
    }
  }
}

export function readerFor(ownFolder?: string): ContentReader {
  if (ownFolder !== undefined && !statSync(ownFolder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError('bad-content', `--content: ${ownFolder} is not a folder.`);
  }
  return new ContentReader(ownFolder === undefined ? [builtInContent] : [builtInContent, ownFolder]);
}

/** An own machine also replaces a built-in recording of its id. */
export function machineFiles(reader: ContentReader): Map<string, string> {
  const files = [
    ...reader.find('machines', ...EXTENSIONS.machines),
    ...reader.find('recordings', ...EXTENSIONS.recordings),
  ];
  return new Map([...files, ...files.filter(([, file]) => !isBuiltInFile(file))]);
}
