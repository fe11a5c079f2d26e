// What a question's card says in a paper: its points, its tries and its mark.
import { html, nothing } from 'lit';
import type { Withheld } from '../../../labs/api/assignments';
import { count } from '../../../labs/basics/words';
import type { Attempt, Standing } from '../../../labs/lesson/work';
import { countTries, outOf } from '../assignments/words';

export function standingLine(standing?: Standing) {
  if (!standing) return nothing;
  const { points, triesLeft, closed } = standing;
  const state = closed ? 'closed' : `${countTries(triesLeft)} left`;
  return html`<span class="standing">${count(points, 'point')} · ${state}</span>`;
}

/** Under the reply to the last try: what comes next. */
export function standingNote(
  { verdict }: Attempt,
  { closed, triesLeft }: Standing,
  withheld: Withheld,
): string {
  if (verdict === 'withheld') {
    return closed
      ? 'It is handed in. You will be told how it did once the assignment is due.'
      : 'It counts as it stands. You may replace it, or hand it in to go on.';
  }
  if (!closed) return '';
  const noTries = verdict === 'wrong' && triesLeft === 0 ? 'That was your last try. ' : '';
  const later = withheld === 'answers' ? 'The answer is explained once the assignment is due.' : '';
  return `${noTries}${later}`;
}

function handInCost(last?: Attempt): string {
  if (!last) return 'Go on without an answer? The question earns no points, and you cannot come back to it.';
  if (last.verdict === 'wrong')
    return 'Your answer is wrong. Go on all the same? You cannot try again afterwards.';
  return 'Hand in the answer that you last sent? You cannot change it afterwards.';
}

/** What a student must agree to before a question is closed for good. */
export function handInQuestion(last: Attempt | undefined, hasUnsentAnswer: boolean): string {
  const question = handInCost(last);
  return hasUnsentAnswer
    ? `What you have just entered has not been sent, and will not count.\n\n${question}`
    : question;
}

export function markView(standing?: Standing) {
  const mark = standing?.mark;
  if (!mark) return nothing;
  const { points, late, changed, comment } = mark;
  // Until then it would only say that a wrong try has earned nothing.
  if (!standing.closed && !late && !changed && !comment) return nothing;
  return html`<div class="awarded">
    <p>
      Your mark: <b>${outOf(points, standing.points)}</b>${changed ? ', set by your instructor' : ''}.
      ${late && !changed ? 'An answer after the due time earns nothing, unless your deadline is extended.' : nothing}
    </p>
    ${comment ? html`<blockquote>${comment}</blockquote>` : nothing}
  </div>`;
}
