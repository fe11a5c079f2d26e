// Every lesson in the content folders. One that is broken keeps its last good version, or else is left out.
import { isDeepStrictEqual } from 'node:util';
import type { Term } from '../../labs/api';
import type { KnownMachine } from '../../labs/run/target';
import { ContentError } from '../files/read-text';
import type { LessonContext } from '../markdown/source';
import type { CompiledLesson } from './compile-lesson';
import type { Listed, Module } from './course-files';
import { isBuiltInFile, type ContentReader } from './folders';
import { compileAndCopy, compileFromCopy, EveryName, type LessonCopy } from './lesson-copy';

export type Render = LessonContext['render'];

export interface LoadedLesson {
  /** Without its HTML, which is slow to make. */
  outline: CompiledLesson;
  copy: LessonCopy;
  /** Those that it was compiled with, which a last good version goes on needing. */
  machines: ReadonlyMap<string, KnownMachine>;
  /** Made when it is first wanted. */
  rendered?: CompiledLesson;
}

interface Surroundings {
  modules: Listed<Module>;
  glossary: Listed<Term>;
  machines: ReadonlyMap<string, KnownMachine>;
  lastGood?: ReadonlyMap<string, LoadedLesson>;
  /** If given, whatever is the author's own is rendered at once, since a mistake in a figure shows only then. */
  render?: Render;
}

export function renderLesson(loaded: LoadedLesson, render: Render): CompiledLesson {
  const { outline, copy, machines } = loaded;
  loaded.rendered ??= compileFromCopy(outline.lesson.id, outline.file, copy, { machines, render });
  return loaded.rendered;
}

export function readLessons(
  reader: ContentReader,
  files: Map<string, string>,
  { modules, glossary, machines, lastGood, render }: Surroundings,
): Map<string, LoadedLesson> {
  const context = {
    machines,
    terms: glossary.isWhole ? new Set(glossary.items.map(({ id }) => id)) : new EveryName(),
    // A broken lesson is among these, so that one which links to it does not fall with it.
    lessons: new Set(files.keys()),
    readFile: (name: string) => reader.text(name),
    render: () => '',
  };

  function load(id: string, file: string, text: string): LoadedLesson {
    const { compiled: outline, copy } = compileAndCopy(id, file, text, context);
    const { module } = outline.lesson;
    if (modules.isWhole && !modules.items.some((known) => known.id === module))
      throw new ContentError([`${outline.moduleWhere}: course.yaml has no module "${module}"`]);

    const last = lastGood?.get(id);
    const isUnchanged =
      last?.outline.file === file && last.machines === machines && isDeepStrictEqual(last.copy, copy);
    const loaded = isUnchanged ? last : { outline, copy, machines };
    const isOwn = !isBuiltInFile(file) || Object.keys(copy.files).some((name) => reader.isOwn(name));
    if (render && isOwn) reader.warnings.push(...renderLesson(loaded, render).warnings);
    return loaded;
  }

  const lessons = new Map<string, LoadedLesson>();
  for (const [id, file] of files) {
    const last = lastGood?.get(id);
    const what = last && isBuiltInFile(last.outline.file) ? 'The built-in lesson' : 'The lesson';
    const loaded =
      reader.read(file, (text) => load(id, file, text)) ??
      reader.fallBack(`${what} "${id}"`, last, 'Any work in it is kept.');
    if (loaded) lessons.set(id, loaded);
  }
  return lessons;
}
