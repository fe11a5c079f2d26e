// One program exercise may start from where another ended, so that its starter holds the other's solution.
import type { AssignedQuestion } from '../../labs/api/assignments';
import type { CompiledLesson } from '../content/compile-lesson';

/** Of the lines that a solution adds to its starter. */
const SHARE_THAT_GIVES_AWAY = 0.5;

const linesOf = (code: string) =>
  code
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\w/.test(line) && !line.startsWith('//'));

function holdsSolution(laterStarter: string, starter: string, solution: string): boolean {
  const given = new Set(linesOf(starter));
  const added = linesOf(solution).filter((line) => !given.has(line));
  const later = new Set(linesOf(laterStarter));
  const held = added.filter((line) => later.has(line));
  return held.length > 0 && held.length >= SHARE_THAT_GIVES_AWAY * added.length;
}

/** A sentence for each of these questions, all of one lesson, whose solution a later one's starter holds. */
export function giveawaysIn(compiled: CompiledLesson, questions: AssignedQuestion[]): string[] {
  const programs = questions.flatMap(({ step, section, kind }) => {
    const question = compiled.questions.get(step);
    if (kind !== 'program' || !question) return [];
    const { solutionCode = '' } = question.reveal({ basis: { runs: {} } });
    return { section, starter: question.starter ?? '', solution: solutionCode };
  });
  return programs.flatMap(({ section, starter, solution }, index) => {
    const later = programs.slice(index + 1).find((other) => holdsSolution(other.starter, starter, solution));
    if (!later) return [];
    return `The starter of “${later.section}” holds much of the solution of “${section}”. A student sees it only once their own answer is final, but could pass it on.`;
  });
}
