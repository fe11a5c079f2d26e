import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../labs/basics/errors';
import type { Lesson } from '../../labs/lesson/lesson';
import { ContentError } from '../files/read-text';
import type { CompiledLesson } from './compile-lesson';
import { isBuiltInFile } from './folders';
import { compileFromCopy, type LessonCopy } from './lesson-copy';
import { readContent, type Content } from './read-content';
import { renderLesson, type LoadedLesson } from './read-lessons';
import { remembering } from './remembered-passages';

export const isBuiltIn = ({ file }: CompiledLesson) => isBuiltInFile(file);

const loadRenderer = async () => (await import('../markdown/render')).render;

function withoutProblems(content: Content): Content {
  if (content.problems.length > 0) throw new ContentError(content.problems);
  return content;
}

function servedPartOf({ modules, glossary, machines, plans, lessons }: Content) {
  return { modules, glossary, machines, plans, copies: [...lessons].map(([id, { copy }]) => [id, copy]) };
}

/** Everything in the content folders, checked. */
export class Library {
  /** Throws `ContentError` with all that is wrong. */
  constructor(
    private readonly ownFolder?: string,
    private content = withoutProblems(readContent(ownFolder)),
  ) {}

  /** For a server, which must go on with whatever is sound. `problems` says what is not. */
  static async ofWhatIsSound(ownFolder?: string): Promise<Library> {
    const render = ownFolder === undefined ? undefined : await loadRenderer();
    return new Library(ownFolder, readContent(ownFolder, render));
  }

  get modules() {
    return this.content.modules;
  }

  get glossary() {
    return this.content.glossary;
  }

  get machines() {
    return this.content.machines;
  }

  get plans() {
    return this.content.plans;
  }

  /** The lessons in course order, without their HTML, which is slow to make: `rendered` has it. */
  get outlines(): CompiledLesson[] {
    return [...this.content.lessons.values()].map(({ outline }) => outline);
  }

  outline(id: string): Lesson | undefined {
    return this.content.lessons.get(id)?.outline.lesson;
  }

  /** What is wrong with the files, and then what is served in their place. */
  get problems(): string[] {
    const { problems, consequences, warnings } = this.content;
    return [...problems, ...consequences, ...warnings.map((warning) => `Warning: ${warning}`)];
  }

  /** Reads every file again. One that is broken keeps its last good version. Gives whether what is served has changed. */
  async reload(): Promise<boolean> {
    const render = await loadRenderer();
    const before = this.content;
    this.content = readContent(this.ownFolder, render, before);
    return !isDeepStrictEqual(servedPartOf(before), servedPartOf(this.content));
  }

  async rendered(id: string): Promise<CompiledLesson> {
    return renderLesson(this.loaded(id), await loadRenderer());
  }

  /** The lesson as it was loaded, with every file that it reads. */
  copyOf(id: string): LessonCopy {
    return this.loaded(id).copy;
  }

  /** Compiles and renders a copy, under any id. Of today's content it needs only the machines that it names. */
  async compileCopy(id: string, copy: LessonCopy, variant?: number): Promise<CompiledLesson> {
    const render = remembering(await loadRenderer());
    return compileFromCopy(id, `${id}.md`, copy, { machines: this.machines, render, variant });
  }

  private loaded(id: string): LoadedLesson {
    const loaded = this.content.lessons.get(id);
    if (loaded) return loaded;
    throw new InputError(
      'not-found',
      this.content.leftOut.has(id)
        ? `The lesson "${id}" cannot be shown until a mistake in its files is mended. Any work in it is kept.`
        : `There is no lesson called "${id}".`,
    );
  }
}
