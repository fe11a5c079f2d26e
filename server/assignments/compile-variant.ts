// Each student's variant is compiled when they first open it, on the server's one thread, so it must be quick.
import { createHash } from 'node:crypto';
import type { RootContent } from 'mdast';
import type { Html } from '../../labs/lesson/lesson';
import { Recent } from '../basics/recent';
import type { CompiledLesson } from '../content/compile-lesson';
import { compileFromCopy, type LessonCopy } from '../content/lesson-copy';
import type { Library } from '../content/library';

/** Rendering is most of the work, and a lesson's variants differ in few of their passages. */
const passages = new Recent<Html>(10_000);

export async function compileVariant(
  { machines }: Library,
  id: string,
  copy: LessonCopy,
  variant: number,
): Promise<CompiledLesson> {
  const { render } = await import('../markdown/render');
  function renderOnce(nodes: RootContent[]): Html {
    const key = createHash('sha256').update(JSON.stringify(nodes)).digest('base64');
    const html = passages.get(key) ?? render(nodes);
    passages.set(key, html);
    return html;
  }
  return compileFromCopy(id, `${id}.md`, copy, { machines, render: renderOnce, variant });
}
