import ora from 'ora';
import { checkCourse } from '../content/check-course';
import { Simulations } from '../content/check-simulations';
import { Library } from '../content/library';
import { misplacedFiles } from '../content/misplaced';
import { readContent } from '../content/read-content';
import { LocalHardware } from '../executors/local-hardware';
import { ContentError } from '../files/read-text';
import { lessonsNamed } from './lesson-runs';
import { print, printJson } from './output';
import { withRunner } from './with-runner';

export interface CheckOptions {
  content?: string;
  lesson?: string[];
}

/** Only `check` fails on a file that is not loaded, since it does the other commands no harm. */
function libraryToCheck(ownFolder?: string) {
  const content = readContent(ownFolder);
  const problems = [...(ownFolder === undefined ? [] : misplacedFiles(ownFolder)), ...content.problems];
  if (problems.length > 0) throw new ContentError(problems);
  return { library: new Library(ownFolder, content), warningsInFiles: content.warnings };
}

async function checkWithProgress(library: Library, { content, lesson }: CheckOptions) {
  const spinner = ora({ discardStdin: false });
  const scope = {
    lessons: lessonsNamed(library, lesson).map(({ id }) => id),
    ownFolder: content,
    onLesson: (id: string, index: number, count: number) =>
      spinner.start(`Simulating ${id} (${index + 1} of ${count})`),
  };
  try {
    return await withRunner(new LocalHardware(), (runner) =>
      checkCourse(library, new Simulations(runner), scope),
    );
  } finally {
    spinner.stop();
  }
}

export async function check(options: CheckOptions, json: boolean): Promise<void> {
  const { library, warningsInFiles } = libraryToCheck(options.content);
  const { problems, warnings: warningsInRuns } = await checkWithProgress(library, options);
  const warnings = [...warningsInFiles, ...warningsInRuns];
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  if (problems.length > 0) throw new ContentError(problems);
  const all = [...library.machines.values()];
  const recordings = all.filter(({ recording }) => recording).length;
  const counts = {
    lessons: library.outlines.length,
    machines: all.length - recordings,
    recordings,
    plans: library.plans.size,
  };
  const verdict = warnings.length > 0 ? 'All in order, but for the warnings above.' : 'All in order.';
  if (json) printJson(counts);
  else
    print(
      `${verdict} Lessons: ${counts.lessons}. Machines: ${counts.machines}. Recordings: ${recordings}. Plans: ${counts.plans}.`,
    );
}
