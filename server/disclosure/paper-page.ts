// What a student is shown of their paper.
import type { LessonPage } from '../../labs/api';
import type { Block } from '../../labs/lesson/lesson';
import { firstBlocks, workWithin } from '../../labs/lesson/parts';
import type { Attempt, Work } from '../../labs/lesson/work';
import { lessonsOf } from '../assignments/assignments';
import { isTry, withholdsAnswers, withholdsFeedback } from '../assignments/marks';
import { paperId } from '../assignments/paper-id';
import type { OwnPaper } from '../assignments/papers';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Question } from '../questions/question';

// These two list what is kept, so that a field which attempts gain later is withheld until it is listed.

/** Where a draft is marked, the marking writes the response, which then tells how it went. */
function withoutFeedback(attempt: Attempt, question: Question): Attempt {
  const { response, responseText, choiceIds, code, at } = attempt;
  const answer = question.keepsDraft
    ? { response: 'submitted', responseText: 'Submitted', code }
    : { response, responseText, choiceIds: choiceIds && { response: choiceIds.response } };
  return { ...answer, at, verdict: 'withheld', reply: '' };
}

/** The reply to a right answer is the explanation. */
function withoutAnswer(attempt: Attempt): Attempt {
  const { response, responseText, choiceIds, code, at, verdict, wrongCells, finding, tests, evidence } =
    attempt;
  return {
    response,
    responseText,
    choiceIds: choiceIds && { response: choiceIds.response },
    code,
    at,
    verdict,
    reply: verdict === 'wrong' ? attempt.reply : '',
    wrongCells,
    finding,
    tests,
    evidence,
  };
}

function attemptsAsTold(
  attempts: Attempt[],
  question: Question,
  { terms }: OwnPaper,
  now: string,
): Attempt[] {
  const tries = attempts.filter(isTry);
  if (withholdsFeedback(terms, now)) return tries.map((attempt) => withoutFeedback(attempt, question));
  // It does not count, and would read as if it had closed the question.
  const isReplaced = (attempt: Attempt) => attempt.verdict === 'right' && attempt !== tries.at(-1);
  const told = attempts.map((attempt) =>
    isReplaced(attempt) ? withoutFeedback(attempt, question) : attempt,
  );
  return withholdsAnswers(terms, now) ? told.filter(isTry).map(withoutAnswer) : told;
}

function hintless<Kind extends Block>(block: Kind): Kind {
  return block.kind === 'question' ? { ...block, hintCount: 0 } : block;
}

function withoutHints({ lesson, work }: LessonPage): LessonPage {
  const asked: Work['asked'] = {};
  for (const [step, one] of Object.entries(work.asked)) asked[step] = { ...one, block: hintless(one.block) };
  return { lesson: { ...lesson, blocks: lesson.blocks.map(hintless) }, work: { ...work, hints: {}, asked } };
}

/** `work` has the standings. Later text can give an answer away, so the paper ends at its first open question. */
export function paperPage(compiled: CompiledLesson, paper: OwnPaper, work: Work, now: string): LessonPage {
  const isOpen = (block: Block) => block.kind === 'question' && !work.standings?.[block.id]?.closed;
  const firstOpen = compiled.lesson.blocks.findIndex(isOpen);
  const lesson = firstOpen < 0 ? compiled.lesson : firstBlocks(compiled.lesson, firstOpen + 1);

  const attempts: Work['attempts'] = {};
  const starters: Work['starters'] = {};
  for (const [step, question] of compiled.questions) {
    if (work.attempts[step]) attempts[step] = attemptsAsTold(work.attempts[step], question, paper, now);
    if (question.starter !== undefined) starters[step] = question.starter;
  }
  const page = { lesson, work: workWithin(lesson, { ...work, attempts, starters }) };

  const { assignment, terms, machine } = paper;
  const lessons = lessonsOf(assignment);
  const next = lessons[lessons.indexOf(paper.lesson) + 1];
  return {
    ...(withholdsFeedback(terms, now) ? withoutHints(page) : page),
    paper: {
      ...terms,
      assignment: assignment.id,
      machine,
      now,
      partOf: paper.isWhole ? undefined : paper.lesson,
      next: next && paperId(assignment.id, next),
    },
  };
}
