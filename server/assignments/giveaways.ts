// One program exercise may start from where another ended, so that its starter holds the other's solution.
import type { AssignedQuestion } from '../../labs/api/assignments';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Giveaway } from '../store/assignment-store';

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

/** `questions` are all of this lesson. The later exercise may be any of the lesson's, since another assignment may set it. */
export function giveawaysIn(compiled: CompiledLesson, questions: AssignedQuestion[]): Giveaway[] {
  const programs = [...compiled.questions].flatMap(([step, question]) => {
    const { starter } = question;
    if (starter === undefined) return [];
    const { solutionCode = '' } = question.reveal({ basis: { runs: {} } });
    return { step, starter, solution: solutionCode };
  });
  return programs.flatMap(({ step, starter, solution }, index) => {
    if (!questions.some((question) => question.step === step)) return [];
    return programs
      .slice(index + 1)
      .filter((later) => holdsSolution(later.starter, starter, solution))
      .map((later) => ({ lesson: compiled.lesson.id, step, later: later.step }));
  });
}
