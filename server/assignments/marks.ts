// From a question's record and a student's terms: their mark, and what they may still do. Nothing here reads a
// lesson, so no edit of one can change a mark.
import type { AssignedQuestion, Mark, MarkStatus, Terms } from '../../labs/api/assignments';
import { sum } from '../../labs/basics/statistics';
import type { Standing } from '../../labs/lesson/work';
import type { AttemptOutline, QuestionRecord } from '../store/mark-store';

export const timeNow = () => new Date().toISOString();

export const isLate = (time: string, { due }: Terms) => Date.parse(time) > Date.parse(due);

export const withholdsAnswers = (terms: Terms, now: string) =>
  terms.withhold !== 'nothing' && !isLate(now, terms);
export const withholdsFeedback = (terms: Terms, now: string) =>
  terms.withhold === 'feedback' && !isLate(now, terms);

/** Asking for the answer is an attempt, but no try. */
export const isTry = ({ verdict }: Pick<AttemptOutline, 'verdict'>) => verdict !== 'shown';

/** Points may be fractions, which do not add up exactly. */
const rounded = (points: number) => Number(points.toFixed(6));

function statusOf(tries: AttemptOutline[], counted?: AttemptOutline): MarkStatus {
  if (counted) return counted.verdict === 'right' ? 'right' : 'wrong';
  return tries.length > 0 ? 'late' : 'unanswered';
}

/** The last try that came in time is the one that counts. */
export function markOf(
  question: AssignedQuestion,
  { attempts, changed, handedIn }: QuestionRecord,
  terms: Terms,
): Mark {
  const tries = attempts.filter(isTry);
  const inTime = tries.filter(({ at }) => !isLate(at, terms));
  const status = statusOf(tries, inTime.at(-1));
  const automatic = status === 'right' ? question.points : 0;
  const share = changed?.share ?? null;
  return {
    lesson: question.lesson,
    step: question.step,
    status,
    points: share === null ? automatic : rounded(share * question.points),
    automatic,
    changed: share !== null,
    comment: changed?.comment || undefined,
    handedIn,
    tries: tries.length,
    lateTries: tries.length - inTime.length,
  };
}

/** While feedback is withheld, nothing in a standing depends on whether an answer was right. */
export function standingOf(
  question: AssignedQuestion,
  record: QuestionRecord,
  terms: Terms,
  now: string,
): Standing {
  const { points, changed, comment, tries, lateTries } = markOf(question, record, terms);
  const isTold = !withholdsFeedback(terms, now);
  const isKnownRight = isTold && record.attempts.findLast(isTry)?.verdict === 'right';
  const wasShown = !record.attempts.every(isTry);
  const triesLeft = Math.max(0, terms.tries - tries);
  const closed = isKnownRight || wasShown || record.handedIn || triesLeft === 0;
  const mayReveal = !withholdsAnswers(terms, now) && !isKnownRight && !wasShown && (closed || tries > 0);
  const hasMark = isTold && (tries > 0 || record.changed !== undefined);
  return {
    points: question.points,
    triesLeft,
    closed,
    mayReveal,
    mayHandIn: !closed && !mayReveal,
    mark: hasMark ? { points, late: lateTries > 0, changed, comment } : undefined,
  };
}

export const totalOf = (parts: { points: number }[]) => rounded(sum(parts.map(({ points }) => points)));
