// The library of a running server, which serves what is sound, follows edits, and says what is wrong.
import { messageOf } from '../../labs/basics/errors';
import { Library } from '../content/library';
import { misplacedFiles } from '../content/misplaced';
import { watchContent } from '../content/watch';
import type { OpenPages } from '../learning/open-pages';

interface Options {
  content?: string;
}

const SOME_PROBLEMS = 'Some of your content needs mending. The lab is serving what it can.';
const NOT_RELOADED = 'Your content could not be reloaded. The lab is serving it as it was.';

export function openLibrary({ content }: Options): Promise<Library> {
  return Library.ofWhatIsSound(content);
}

/** With a headline first, or empty. */
function problemsOf(library: Library, content?: string): string[] {
  const problems = [...(content ? misplacedFiles(content) : []), ...library.problems];
  return problems.length > 0 ? [SOME_PROBLEMS, ...problems] : [];
}

/** Gives a function that stops following. `afterReload` runs before the pages are told. */
export function followContent(
  { content }: Options,
  library: Library,
  openPages: OpenPages,
  afterReload: () => Promise<void>,
): () => void {
  function report(problems: string[], courseChanged = false): void {
    if (problems.length > 0) console.error(problems.join('\n'));
    openPages.tellOfContent(problems, courseChanged);
  }

  async function reload(): Promise<void> {
    let changed = false;
    try {
      changed = await library.reload();
      await afterReload();
      console.error('The content was reloaded.');
      report(problemsOf(library, content), changed);
    } catch (error) {
      report([changed ? SOME_PROBLEMS : NOT_RELOADED, ...messageOf(error).split('\n')], changed);
    }
  }

  report(problemsOf(library, content));
  return content ? watchContent(content, () => void reload()) : () => undefined;
}
