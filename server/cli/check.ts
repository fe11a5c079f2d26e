import { checkLessonRuns } from '../content/check-runs';
import { Library } from '../content/library';
import { LocalHardware } from '../executors/local-hardware';
import { ContentError } from '../files/read-text';
import { print, printJson } from './output';
import { withRunner } from './with-runner';

export async function check({ content }: { content?: string }, json: boolean): Promise<void> {
  const library = new Library(content);
  const problems = await withRunner(new LocalHardware(), (runner) => checkLessonRuns(library, runner));
  if (problems.length > 0) throw new ContentError(problems);
  const all = [...library.machines.values()];
  const recordings = all.filter(({ recording }) => recording).length;
  const counts = {
    lessons: library.outlines.length,
    machines: all.length - recordings,
    recordings,
    plans: library.plans.size,
  };
  if (json) printJson(counts);
  else
    print(
      `All in order. Lessons: ${counts.lessons}. Machines: ${counts.machines}. Recordings: ${recordings}. Plans: ${counts.plans}.`,
    );
}
