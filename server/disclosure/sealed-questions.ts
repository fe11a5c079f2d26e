// An assignment's questions are in ordinary lessons too, where tries are free and answers are shown.
import type { LessonPage } from '../../labs/api';
import type { AssignedQuestion } from '../../labs/api/assignments';
import type { Block, Lesson } from '../../labs/lesson/lesson';
import { firstBlocks } from '../../labs/lesson/parts';
import { lessonsOf, type Assignments } from '../assignments/assignments';
import { excerptOf } from '../assignments/excerpt';
import { isLate } from '../assignments/marks';
import { paperId } from '../assignments/paper-id';
import { questionsOf, type Papers } from '../assignments/papers';
import { isStudent } from '../basics/learners';

export interface SealedQuestion {
  question: AssignedQuestion;
  stopsFor: LessonPage['stopsFor'];
}

/** Of the questions that are not yet due for a student, those that are still open, or whose answers are withheld. */
export function sealedQuestions(
  { assignments, papers }: { assignments: Assignments; papers: Papers },
  learner: string,
  now: string,
): SealedQuestion[] {
  if (!isStudent(learner)) return [];
  return assignments.all.flatMap((assignment) => {
    const terms = assignments.termsFor(assignment, learner);
    if (isLate(now, terms)) return [];
    return lessonsOf(assignment).flatMap((lesson) => {
      const paper = paperId(assignment.id, lesson);
      const stopsFor = { assignment: assignment.id, title: terms.title, due: terms.due, paper };
      const standings =
        terms.withhold === 'nothing' ? papers.standings(learner, assignment, lesson, now) : {};
      return questionsOf(assignment, lesson)
        .filter(({ step }) => !standings[step]?.closed)
        .map((question) => ({ question, stopsFor }));
    });
  });
}

/** A question is known by its words too, since its lesson or its id may have been renamed since it was set. */
function isSameQuestion(question: AssignedQuestion, lesson: Lesson, block: Block): boolean {
  if (block.kind !== 'question') return false;
  const sameLesson = question.lesson === lesson.id;
  const sameStep = question.step === block.id;
  if (sameLesson && sameStep) return true;
  return (sameLesson || sameStep) && question.excerpt === excerptOf(block.html);
}

export function asFarAsUnsealed(
  lesson: Lesson,
  sealed: SealedQuestion[],
): Pick<LessonPage, 'lesson' | 'stopsFor'> {
  // One that the lesson no longer seems to have may have been renamed and reworded, and so may be any of its questions.
  const lost = sealed.find(
    ({ question }) =>
      question.lesson === lesson.id &&
      !lesson.blocks.some((block) => isSameQuestion(question, lesson, block)),
  );
  for (const [index, block] of lesson.blocks.entries()) {
    if (block.kind !== 'question') continue;
    const seal = sealed.find(({ question }) => isSameQuestion(question, lesson, block)) ?? lost;
    if (seal) return { lesson: firstBlocks(lesson, index), stopsFor: seal.stopsFor };
  }
  return { lesson };
}
