// Whether a lesson's guesses and questions can be done, and whether its targets ask for anything.
import { basisOfStep, citedRuns } from '../../labs/lesson/basis';
import { blocksOf, type PredictBlock, type QuestionBlock } from '../../labs/lesson/lesson';
import { hasItsRuns, whereIs, type Flaw } from './check-text';
import type { Trial } from './check-trials';
import type { CompiledLesson } from './compile-lesson';

/**
 * A learner whose runs do not fit a step is sent, in the end, to a fallback machine with the lesson's own settings.
 * So the step must take those runs.
 */
export function stepsThatCannotBeDone(compiled: CompiledLesson, onFallbacks: Trial[]): Flaw[] {
  const { blocks } = compiled.lesson;
  function cannotBeDone(step: PredictBlock | QuestionBlock): boolean {
    const tried = onFallbacks.filter(({ view }) => {
      const fallbacks = citedRuns(view, step).map(({ fallback }) => fallback);
      return hasItsRuns(view, step) && (fallbacks.length === 0 || fallbacks.includes(view.selected.id));
    });
    return tried.length > 0 && tried.every(({ view }) => !basisOfStep(view, step));
  }
  return [...blocksOf(blocks, 'predict'), ...blocksOf(blocks, 'question')]
    .filter(cannotBeDone)
    .map((step) => ({
      where: whereIs(compiled, step),
      what: `what "${step.id}" assumes does not hold on the fallback machine with the lesson's own settings`,
    }));
}

function neverRun(): never {
  throw new Error('A target is marked from the run on show.');
}

export const targetsOf = ({ lesson }: CompiledLesson) =>
  blocksOf(lesson.blocks, 'question').flatMap((block) =>
    block.form.type === 'target' ? [{ block, step: block.form.fact.of }] : [],
  );

export async function passes(compiled: CompiledLesson, target: QuestionBlock, { view }: Trial) {
  const question = compiled.questions.get(target.id);
  const basis = basisOfStep(view, target);
  if (!question || !basis) return false;
  const context = {
    basis,
    readMachine: neverRun,
    simulate: neverRun,
    simulateProgram: neverRun,
    random: neverRun,
    keep: neverRun,
  };
  return question.canBeTried(context) && (await question.mark('check', context)).verdict === 'right';
}
