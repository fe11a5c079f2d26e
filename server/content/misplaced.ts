// Content that was saved where the lab does not look for it. It is known by its text, so a README or notes are left alone.
import { basename, dirname, join, resolve } from 'node:path';
import { decodeText } from '../../labs/basics/decode-text';
import { REHEARSAL_FILE } from '../basics/paths';
import { readText } from '../files/read-text';
import { filesUnder, fingerprintOf } from './folder-tree';
import { ContentReader, EXTENSIONS } from './folders';

const MAX_NAMED = 10;
const LESSON_KEYS = ['version', 'title', 'summary', 'minutes', 'objectives'];

interface Kind {
  name: string;
  /** Where a file of this id belongs. */
  place(id: string): string;
  /** Besides "version", at the top level of its YAML. */
  keys?: string[];
}

const LESSON: Kind = { name: 'a lesson', place: (id) => `lessons/${id}.md` };
const RECORDING: Kind = { name: 'a recording', place: (id) => `recordings/${id}.json` };
const YAML_KINDS: Kind[] = [
  { name: 'a machine', place: (id) => `machines/${id}.yaml`, keys: ['name', 'gpus'] },
  { name: 'a plan', place: (id) => `plans/${id}.yaml`, keys: ['title', 'steps'] },
  { name: 'a list of modules', place: () => 'course.yaml', keys: ['modules'] },
  { name: 'a glossary', place: () => 'glossary.yaml', keys: ['terms'] },
];

/** It goes by the lines alone, so that a file with a mistake in it is still known. */
const keysOf = (yaml: string) => [...yaml.matchAll(/^(\w+):/gm)].map(([, key]) => key);

/** A blog's or a slide deck's header has a title too, but seldom four of a lesson's five keys. */
function isLesson(text: string): boolean {
  if (!text.startsWith('---')) return false;
  const [header = '', body] = text.slice('---'.length).split(/^---/m);
  const keys = keysOf(header);
  return body !== undefined && LESSON_KEYS.filter((key) => keys.includes(key)).length >= 4;
}

function kindOf(text: string): Kind | undefined {
  if (isLesson(text)) return LESSON;
  if (text.startsWith('{'))
    return text.includes('"recordedOn"') && text.includes('"results"') ? RECORDING : undefined;
  // Notes may quote a machine or a plan, but have prose or a fence besides.
  if (/^(?![\w"'-]+:|[\s#\]}-]|$)/m.test(text) || !/^version: *["']?1["']?\s*(#|$)/m.test(text))
    return undefined;
  const keys = keysOf(text);
  return YAML_KINDS.find((kind) => kind.keys?.every((key) => keys.includes(key)));
}

function kindOfFile(file: string): Kind | undefined {
  // The data folder may be inside the content folder.
  if (basename(file) === REHEARSAL_FILE || /\.(svg|cu)$/i.test(file)) return undefined;
  try {
    return kindOf(readText(file, decodeText).trimStart());
  } catch {
    // What cannot be read, or is too large to be content, is none of the lab's business.
    return undefined;
  }
}

function cureFor(file: string, kind: Kind, folder: string): string {
  const id = basename(file)
    .replace(/\..*/, '')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-');
  const place = kind.place(id);
  const parent = resolve(dirname(file));
  if (parent === resolve(folder) && basename(parent) === dirname(place))
    return `--content names the ${basename(parent)} folder itself. Give it the folder above, ${dirname(parent)}`;
  return `Save it as ${join(folder, place)}, or start its name or its folder's with "_" to keep it out of the course`;
}

/** Each as "file: cause". */
export function misplacedFiles(folder: string): string[] {
  const reader = new ContentReader([folder]);
  const loaded = [
    ...Object.entries(EXTENSIONS).flatMap(([subfolder, extensions]) => reader.filesIn(subfolder, extensions)),
    ...['course.yaml', 'glossary.yaml'].flatMap((name) => reader.existing(name)),
  ];
  // Not by their paths: a link leads to the same file, and on some systems so does "Lessons".
  const fingerprints = new Set(loaded.map(fingerprintOf));
  const found = filesUnder(folder).flatMap((file) => {
    const kind = fingerprints.has(fingerprintOf(file)) ? undefined : kindOfFile(file);
    return kind ? `${file}: this is ${kind.name}, but it is not loaded. ${cureFor(file, kind, folder)}` : [];
  });
  if (found.length <= MAX_NAMED) return found;
  return [...found.slice(0, MAX_NAMED), `${folder}: ${found.length} files in all are not loaded`];
}
