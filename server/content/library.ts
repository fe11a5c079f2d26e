import { join, sep } from 'node:path';
import { z } from 'zod';
import type { Term } from '../../labs/api';
import type { WorkshopPlan } from '../../labs/api/class';
import { InputError } from '../../labs/basics/errors';
import { slug } from '../../labs/basics/schemas';
import type { KnownMachine } from '../../labs/run/target';
import { builtInContent } from '../basics/paths';
import { parseMachineFile } from '../files/machine-file';
import { ContentError } from '../files/read-text';
import type { CompiledLesson } from './compile-lesson';
import { machineFiles, readerFor, type ContentReader } from './folders';
import { compileAndCopy, compileFromCopy, type LessonCopy } from './lesson-copy';
import { parsePlan } from './plans';

const courseModule = z.strictObject({ id: slug, title: z.string(), summary: z.string() });
const courseFile = z.strictObject({ version: z.literal(1), modules: z.array(courseModule) });

const glossaryFile = z.strictObject({
  version: z.literal(1),
  terms: z.record(
    slug,
    z.strictObject({ term: z.string(), definition: z.string(), lesson: slug.optional() }),
  ),
});

type Module = z.output<typeof courseModule>;

/** Where two folders define the same id, the later wins. */
function lastOfEachId<Item extends { id: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

export const isBuiltIn = ({ file }: CompiledLesson) => file.startsWith(join(builtInContent, sep));

function readModules(reader: ContentReader): Module[] {
  return lastOfEachId(reader.readAll('course.yaml', courseFile).flatMap(({ modules }) => modules));
}

function readGlossary(reader: ContentReader): Term[] {
  const terms = reader
    .readAll('glossary.yaml', glossaryFile)
    .flatMap((file) => Object.entries(file.terms))
    .map(([id, term]) => ({ id, ...term }));
  return lastOfEachId(terms).sort((a, b) => a.term.localeCompare(b.term));
}

/** Everything in the content folders, checked. Throws `ContentError` with all that is wrong. */
export class Library {
  readonly modules: Module[];
  readonly glossary: Term[];
  readonly machines = new Map<string, KnownMachine>();
  readonly plans = new Map<string, WorkshopPlan>();
  /** The lessons in course order, without their HTML, which is slow to make: `rendered` has it. */
  readonly outlines: CompiledLesson[];
  private readonly sources = new Map<string, { file: string; copy: LessonCopy }>();
  private readonly renderedLessons = new Map<string, CompiledLesson>();

  constructor(private readonly ownFolder?: string) {
    const reader = readerFor(ownFolder);
    this.modules = readModules(reader);
    this.glossary = readGlossary(reader);
    for (const [id, file] of machineFiles(reader))
      reader.read(file, (text) => this.machines.set(id, parseMachineFile(id, text, file)));

    const lessonFiles = reader.find('lessons', '.md');
    const lessonIds = new Set(lessonFiles.keys());
    this.outlines = this.readLessons(reader, lessonFiles);
    for (const { id, lesson } of this.glossary) {
      if (lesson && !lessonIds.has(lesson))
        reader.problems.push(`glossary.yaml: ${id} names the lesson "${lesson}", which does not exist`);
    }
    for (const [id, file] of reader.find('plans', '.yaml', '.yml'))
      reader.read(file, (text) => this.plans.set(id, parsePlan(id, text, file, lessonIds)));
    reader.finish();
  }

  /** Reads every file again. If anything is wrong it throws, and the library stays as it was. */
  async reload(): Promise<void> {
    const next = new Library(this.ownFolder);
    // A figure is read only when its lesson is rendered.
    for (const { lesson } of next.outlines.filter((outline) => !isBuiltIn(outline)))
      await next.rendered(lesson.id);
    Object.assign(this, next);
  }

  async rendered(id: string): Promise<CompiledLesson> {
    const { file, copy } = this.sourceOf(id);
    const { render } = await import('../markdown/render');
    const lesson =
      this.renderedLessons.get(id) ?? compileFromCopy(id, file, copy, { machines: this.machines, render });
    this.renderedLessons.set(id, lesson);
    return lesson;
  }

  /** The lesson as it was loaded, with every file that it reads. */
  copyOf(id: string): LessonCopy {
    return this.sourceOf(id).copy;
  }

  /** Compiles and renders a copy, under any id. Of today's content it needs only the machines that it names. */
  async compileCopy(id: string, copy: LessonCopy, variant?: number): Promise<CompiledLesson> {
    const { render } = await import('../markdown/render');
    return compileFromCopy(id, `${id}.md`, copy, { machines: this.machines, render, variant });
  }

  private sourceOf(id: string) {
    const source = this.sources.get(id);
    if (!source) throw new InputError('not-found', `There is no lesson called "${id}".`);
    return source;
  }

  private readLessons(reader: ContentReader, files: Map<string, string>): CompiledLesson[] {
    const names = {
      machines: this.machines,
      terms: new Set(this.glossary.map(({ id }) => id)),
      lessons: new Set(files.keys()),
      readFile: (name: string) => reader.text(name),
    };
    const outlines = [...files].flatMap(([id, file]) =>
      reader.read(file, (text) => {
        const { compiled: outline, copy } = compileAndCopy(id, file, text, { ...names, render: () => '' });
        if (this.moduleIndex(outline) < 0)
          throw new ContentError([`${file}:1: course.yaml has no module "${outline.lesson.module}"`]);
        this.sources.set(id, { file, copy });
        return outline;
      }),
    );
    return outlines.sort((a, b) => this.moduleIndex(a) - this.moduleIndex(b) || a.order - b.order);
  }

  private moduleIndex({ lesson }: CompiledLesson): number {
    return this.modules.findIndex(({ id }) => id === lesson.module);
  }
}
