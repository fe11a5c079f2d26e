// How one paper may give away the answers of another, or its own, in sentences for the instructor.
import type { StoredAssignment } from '../store/assignment-store';
import { timeNow, withholdsAnswers } from './marks';

const questionOf = ({ questions }: StoredAssignment, lesson: string, step: string) =>
  questions.find((question) => question.lesson === lesson && question.step === step);

/** Of the solutions that `withholding` keeps back, those that are in a starter which `showing` sets. */
function startersThatTell(withholding: StoredAssignment, showing: StoredAssignment): string[] {
  if (!withholdsAnswers(withholding, timeNow())) return [];
  return withholding.giveaways.flatMap(({ lesson, step, later }) => {
    const told = questionOf(withholding, lesson, step);
    const telling = questionOf(showing, lesson, later);
    if (!told || !telling) return [];
    if (withholding === showing)
      return `The starter of “${telling.section}” holds much of the solution of “${told.section}”. A student sees it only once their own answer is final, but could pass it on.`;
    return `The starter of “${telling.section}”, in “${showing.title}”, holds much of the solution of “${told.section}”, which “${withholding.title}” withholds. Set the later one once the first is due.`;
  });
}

function sharedQuestions(assignment: StoredAssignment, other: StoredAssignment): string[] {
  if (!other.questions.some(({ lesson, step }) => questionOf(assignment, lesson, step))) return [];
  return [`“${other.title}” has some of the same questions, and shows their answers on its own terms.`];
}

export function warningsFor(assignment: StoredAssignment, all: StoredAssignment[]): string[] {
  const withOthers = all
    .filter((other) => other !== assignment)
    .flatMap((other) => [
      ...startersThatTell(assignment, other),
      ...startersThatTell(other, assignment),
      ...sharedQuestions(assignment, other),
    ]);
  return [...startersThatTell(assignment, assignment), ...withOthers];
}
