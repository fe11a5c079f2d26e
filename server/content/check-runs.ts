import { unique } from '../../labs/basics/lists';
import { anyExperiment } from '../../labs/browser/experiments';
import { isGoodStatus } from '../../labs/lesson/done';
import { blocksOf, outcomesWithText, type RunBlock } from '../../labs/lesson/lesson';
import type { Machine } from '../../labs/machine/schema';
import { outcomeOf, type Result } from '../../labs/result/result';
import type { Runner } from '../executors/runner';
import type { CompiledLesson } from './compile-lesson';
import type { Library } from './library';

function problemsOf({ lesson, citations }: CompiledLesson, run: RunBlock, result: Result): string[] {
  const afterChanges = result.changes ? `, after ${result.changes.join(' and ')},` : '';
  const subject = `${lesson.id}: the run "${run.id}"${afterChanges}`;
  if (!isGoodStatus(result.status, run))
    return [`${subject} ends as ${result.status} on ${run.fallback}: ${result.reason}`];

  const problems = [];
  const outcome = outcomeOf(result);
  if (!outcomesWithText(lesson.blocks, run.id).includes(outcome))
    problems.push(`${subject} comes out as "${outcome}", which has no text`);
  for (const { fact, where } of citations) {
    const given = result.facts[fact.name] ?? result.unverified?.[fact.name];
    if (fact.of === run.id && !given)
      problems.push(
        `${where}: with its parameters, the run "${run.id}" does not give the fact "${fact.name}"`,
      );
  }
  return problems;
}

/** Where the learner picks the changes: none, each by itself, and all at once. */
function changesToTry(run: RunBlock, machine: Machine): RunBlock['changes'][] {
  if (!run.picksChanges) return [run.changes];
  const offered = Object.keys(machine.changes ?? {});
  return [[], ...offered.map((id) => [id]), offered];
}

/** Makes every lesson's runs on their fallback machines, for the problems that reading alone cannot find. */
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
      for (const changes of changesToTry(run, target.machine)) {
        const planned = await runner.plan({ ...run, changes }, target);
        problems.push(...problemsOf(compiled, run, await runner.run(planned)));
      }
    }
  }
  return unique(problems);
}
