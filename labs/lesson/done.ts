// What it takes for a step to be done. The page, the course's progress and the dashboard all ask here.
import type { Status } from '../result/result';
import { blocksOf, isStep, type Lesson, type RunBlock, type Step } from './lesson';
import type { Attempt, Verdict, Work } from './work';

/** A question is over once it is answered rightly, or its answer is shown. */
export const closesQuestion = ({ verdict }: { verdict: Verdict }) =>
  verdict === 'right' || verdict === 'shown';

export const closingAttempt = (attempts: Attempt[] = []) => attempts.find(closesQuestion);

/** In an assignment, a question is also over once its tries are used up, or it is handed in. */
export function isClosed({ standings, attempts }: Work, question: string): boolean {
  return standings?.[question]?.closed ?? closingAttempt(attempts[question]) !== undefined;
}

/** A result is good if its run went well, or went wrong in a way that the lesson has text for. */
export function isGoodStatus(status: Status, run: RunBlock | undefined): boolean {
  return status === 'ok' || Boolean(run?.expects.includes(status));
}

export function isDone(step: Step, work: Work): boolean {
  switch (step.kind) {
    case 'predict':
      return Object.hasOwn(work.guesses, step.id);
    case 'run':
      return work.runs[step.id]?.current !== undefined;
    case 'question':
      return isClosed(work, step.id);
  }
}

/** As much of a learner's work as tells which steps are done. It holds no result, so it is quick to read. */
export interface WorkOutline {
  guesses: { step: string }[];
  runs: { step: string; status: Status }[];
  attempts: { step: string; verdict: Verdict }[];
}

/** The steps for which `isDone` holds, found without the whole of the work. */
export function doneSteps(lesson: Lesson, { guesses, runs, attempts }: WorkOutline): Step[] {
  const locked = { guesses: Object.fromEntries(guesses.map(({ step }) => [step, true])) };
  return lesson.blocks.filter(isStep).filter((block) => {
    switch (block.kind) {
      case 'predict':
        return guesses.some(({ step }) => step === block.id);
      case 'run':
        // A run for the whole class counts once it has been guessed at.
        return (
          !awaitsGuess(lesson, block.id, locked) &&
          runs.some(({ step, status }) => step === block.id && isGoodStatus(status, block))
        );
      case 'question':
        return attempts.some((attempt) => attempt.step === block.id && closesQuestion(attempt));
    }
  });
}

/** Whether some guess about a run is still to be locked. */
export function awaitsGuess({ blocks }: Lesson, run: string, { guesses }: { guesses: object }): boolean {
  return blocksOf(blocks, 'predict').some(({ id, fact }) => fact.of === run && !Object.hasOwn(guesses, id));
}
