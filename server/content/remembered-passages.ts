// Each student's variant is compiled when they first open it, on the server's one thread. Rendering is most of that
// work, and a lesson's variants differ in few of their passages.
import { createHash } from 'node:crypto';
import type { Html } from '../../labs/lesson/lesson';
import { Recent } from '../basics/recent';
import type { Render } from './read-lessons';

const passages = new Recent<Html>(10_000);

export function remembering(render: Render): Render {
  return (nodes) => {
    const key = createHash('sha256').update(JSON.stringify(nodes)).digest('base64');
    const html = passages.get(key) ?? render(nodes);
    passages.set(key, html);
    return html;
  };
}
