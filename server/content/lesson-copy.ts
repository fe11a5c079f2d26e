// A lesson with all the files that it reads, so that it can be compiled again whatever becomes of the content folder.
import { problem, type LessonContext } from '../markdown/source';
import { compileLesson, type CompiledLesson } from './compile-lesson';

export interface LessonCopy {
  text: string;
  /** Its programs and figures, by names such as "figures/ring.svg". */
  files: Record<string, string>;
}

/** In place of the known terms or lessons, where a link to one is not to be checked. */
export class EveryName extends Set<string> {
  override has(): boolean {
    return true;
  }
}

/** Compiles a lesson from its folder, and copies each file that it reads. */
export function compileAndCopy(id: string, file: string, text: string, context: LessonContext) {
  const copy: LessonCopy = { text, files: {} };
  function readFile(name: string): string {
    const read = context.readFile(name);
    copy.files[name] = read;
    return read;
  }
  const compiled = compileLesson(id, file, text, { ...context, readFile });
  return { compiled, copy };
}

export function compileFromCopy(
  id: string,
  file: string,
  { text, files }: LessonCopy,
  context: Pick<LessonContext, 'machines' | 'render' | 'variant'>,
): CompiledLesson {
  function readFile(name: string): string {
    const read = files[name];
    if (read === undefined) throw problem(`the copy of this lesson has no file ${name}`);
    return read;
  }
  // Its links were checked when it was taken. A term or a lesson that has gone since does not spoil it.
  const names = new EveryName();
  return compileLesson(id, file, text, { ...context, terms: names, lessons: names, readFile });
}
