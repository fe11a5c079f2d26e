import { anyExperiment } from '../../labs/browser/experiments';
import { blocksOf, outcomesWithText, type RunBlock } from '../../labs/lesson/lesson';
import { outcomeOf, type Result } from '../../labs/result/result';
import type { Runner } from '../executors/runner';
import type { CompiledLesson } from './compile-lesson';
import type { Library } from './library';

function problemsOf({ lesson, citations }: CompiledLesson, run: RunBlock, result: Result): string[] {
  const subject = `${lesson.id}: the run "${run.id}"${result.changes ? `, after ${result.changes.join(' and ')},` : ''}`;
  if (result.status !== 'ok' && !run.expects.includes(result.status))
    return [`${subject} ends as ${result.status} on ${run.fallback}: ${result.reason}`];

  const outcome = outcomeOf(result);
  const untold = outcomesWithText(lesson.blocks, run.id).includes(outcome)
    ? []
    : [`${subject} comes out as "${outcome}", which has no text`];
  const absent = citations
    .filter(({ fact }) => fact.of === run.id && !(result.facts[fact.name] ?? result.unverified?.[fact.name]))
    .map(
      ({ fact, where }) =>
        `${where}: with its parameters, the run "${run.id}" does not give the fact "${fact.name}"`,
    );
  return [...untold, ...absent];
}

/** Plays every lesson's runs on their fallback machines, for the problems that reading alone cannot find. */
export async function checkLessonRuns(library: Library, runner: Runner): Promise<string[]> {
  const problems: string[] = [];
  for (const outline of library.outlines) {
    const compiled = await library.rendered(outline.lesson.id);
    const { lesson, notes } = compiled;
    if (JSON.stringify([lesson, notes]).includes('katex-error'))
      problems.push(`${lesson.id}: a formula between $ signs does not parse`);

    for (const run of blocksOf(lesson.blocks, 'run')) {
      const target = library.machines.get(run.fallback);
      if (!target || 'browser' in anyExperiment(run.experiment)) continue;
      const offered = Object.keys(target.machine.changes ?? {});
      // Where the learner picks: none, each by itself, and all at once.
      for (const changes of run.picksChanges ? [[], ...offered.map((id) => [id]), offered] : [run.changes]) {
        const result = await runner.run(await runner.plan({ ...run, changes }, target));
        problems.push(...problemsOf(compiled, run, result));
      }
    }
  }
  return [...new Set(problems)];
}
