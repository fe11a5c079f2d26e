import { z } from 'zod';
import type { Term } from '../../labs/api';
import type { WorkshopPlan } from '../../labs/api/class';
import { InputError } from '../../labs/basics/errors';
import { slug } from '../../labs/basics/schemas';
import type { KnownMachine } from '../../labs/run/target';
import { parseMachineFile } from '../files/machine-file';
import { ContentError } from '../files/read-text';
import type { LessonContext } from '../markdown/source';
import { compileLesson, type CompiledLesson } from './compile-lesson';
import { machineFiles, readerFor } from './folders';
import { parsePlan } from './plans';

const courseFile = z.strictObject({
  version: z.literal(1),
  modules: z.array(z.strictObject({ id: slug, title: z.string(), summary: z.string() })),
});

const glossaryFile = z.strictObject({
  version: z.literal(1),
  terms: z.record(
    slug,
    z.strictObject({ term: z.string(), definition: z.string(), lesson: slug.optional() }),
  ),
});

/** Everything in the content folders, checked. Throws `ContentError` with all that is wrong. */
export class Library {
  readonly modules: z.output<typeof courseFile>['modules'];
  readonly glossary: Term[];
  readonly machines = new Map<string, KnownMachine>();
  readonly plans = new Map<string, WorkshopPlan>();
  /** In course order, without their HTML, which is slow to make: `rendered` has it. */
  readonly outlines: CompiledLesson[];
  private readonly compilers = new Map<string, (render: LessonContext['render']) => CompiledLesson>();
  private readonly cache = new Map<string, CompiledLesson>();

  constructor(private readonly ownFolder?: string) {
    const reader = readerFor(ownFolder);
    const modules = reader.each('course.yaml', courseFile).flatMap((course) => course.modules);
    this.modules = [...new Map(modules.map((module) => [module.id, module])).values()];
    const terms = new Map(
      reader.each('glossary.yaml', glossaryFile).flatMap(({ terms }) => Object.entries(terms)),
    );
    this.glossary = [...terms]
      .map(([id, term]) => ({ id, ...term }))
      .sort((a, b) => a.term.localeCompare(b.term));
    for (const [id, file] of machineFiles(reader)) {
      reader.read(file, (text) => this.machines.set(id, parseMachineFile(id, text, file)));
    }

    const files = reader.find('lessons', '.md');
    const around = { machines: this.machines, terms: new Set(terms.keys()), lessons: new Set(files.keys()) };
    const place = ({ lesson }: CompiledLesson) => this.modules.findIndex(({ id }) => id === lesson.module);
    const outlines = [...files].flatMap(([id, file]) =>
      reader.read(file, (text) => {
        const compile = (render: LessonContext['render']) =>
          compileLesson(id, file, text, { ...around, render });
        const outline = compile(() => '');
        if (place(outline) < 0)
          throw new ContentError([`${file}:1: course.yaml has no module "${outline.lesson.module}"`]);
        this.compilers.set(id, compile);
        return outline;
      }),
    );
    this.outlines = outlines.sort((a, b) => place(a) - place(b) || a.order - b.order);
    for (const { id, lesson } of this.glossary) {
      if (lesson && !files.has(lesson))
        reader.problems.push(`glossary.yaml: ${id} names the lesson "${lesson}", which does not exist`);
    }
    for (const [id, file] of reader.find('plans', '.yaml', '.yml')) {
      reader.read(file, (text) => this.plans.set(id, parsePlan(id, text, file, around.lessons)));
    }
    reader.finish();
  }

  /** Reads every file again. If anything is wrong it throws, and stays as it was. */
  reload(): void {
    Object.assign(this, new Library(this.ownFolder));
  }

  async rendered(id: string): Promise<CompiledLesson> {
    const compile = this.compilers.get(id);
    if (!compile) throw new InputError('not-found', `There is no lesson called "${id}".`);
    const { render } = await import('../markdown/render');
    const lesson = this.cache.get(id) ?? compile(render);
    this.cache.set(id, lesson);
    return lesson;
  }
}
