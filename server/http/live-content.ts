// The library of a running server, which follows edits to the content folder.
import { messageOf } from '../../labs/basics/errors';
import { INSTRUCTOR, SOLO } from '../basics/learners';
import { Library } from '../content/library';
import { watchContent } from '../content/watch';
import type { OpenPages } from '../learning/open-pages';

interface Options {
  content?: string;
  class?: boolean;
}

export function openLibrary({ content }: Options): Promise<Library> {
  return Promise.resolve(new Library(content));
}

/** Gives a function that stops following. `afterReload` runs before the pages are told. */
export function followContent(
  { content }: Options,
  library: Library,
  openPages: OpenPages,
  afterReload: () => Promise<void>,
): () => void {
  if (!content) return () => undefined;
  return watchContent(content, () => void reloadContent(library, openPages, afterReload));
}

async function reloadContent(library: Library, openPages: OpenPages, recover: () => Promise<void>) {
  try {
    await library.reload();
    await recover();
    console.error('The content was reloaded.');
    openPages.tell({ type: 'course' });
  } catch (error) {
    console.error(`${messageOf(error)}\nThe lab keeps the content as it was.`);
    openPages.tell(
      {
        type: 'content-problems',
        problems: ['The content was not reloaded:', ...messageOf(error).split('\n')],
      },
      [SOLO, INSTRUCTOR],
    );
  }
}
