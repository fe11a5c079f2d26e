// What a lesson's page has in place of its own heading and ending, when an assignment bears on it.
import { html, nothing } from 'lit';
import type { LessonPage } from '../../../labs/api';
import type { Paper, Withheld } from '../../../labs/api/assignments';
import { count } from '../../../labs/basics/words';
import { lab } from '../../state/lab';
import type { Study } from '../../state/study';
import { countTries, timeView } from './words';
import './paper-parts.css';

const RULES: Record<Withheld, string> = {
  nothing:
    'You are told at once whether an answer is right. Showing the answer ends a question with no points.',
  answers:
    'You are told at once whether an answer is right. Solutions and explanations come at the due time.',
  feedback:
    'You are told nothing until the due time. You may replace an answer while you have tries, and the last one counts, handed in or not.',
};

const ORDER =
  'The paper goes on once a question is closed, since later text may give it away. Handing in is final.';

const LATE =
  'You can still answer, but a late answer earns nothing unless your instructor extends your deadline.';

const term = (name: string, description: unknown) =>
  html`<dt class="eyebrow">${name}</dt>
    <dd>${description}</dd>`;

function backgroundTerm(partOf?: string) {
  const whole = lab.lesson(partOf);
  if (!whole) return nothing;
  const link = html`<a href="/lessons/${whole.id}">the lesson</a>`;
  return term(
    'Background',
    html`This is part of ${link}, and may refer to what comes earlier there. Work through that first.`,
  );
}

export function paperHeader(
  { lesson, isPastDue, withheld }: Study,
  { title, due, tries, machine, partOf }: Paper,
) {
  return html`<header>
    <p class="eyebrow">Assignment · ${title}</p>
    <h1>${lesson.title}</h1>
    <dl class="paper-terms">
      ${term(isPastDue ? 'Was due' : 'Due', html`<b>${timeView(due)}</b>${isPastDue ? `. ${LATE}` : ''}`)}
      ${term('Tries', `${countTries(tries)} at each question. ${withheld === 'feedback' ? 'Runs' : 'Runs and hints'} cost nothing.`)}
      ${isPastDue ? nothing : term('Feedback', RULES[withheld])}
      ${withheld === 'nothing' ? nothing : term('Order', ORDER)}
      ${term('Machine', `${machine.machine.name} is simulated for you alone, so its figures are not your neighbour’s.`)}
      ${backgroundTerm(partOf)}
    </dl>
  </header>`;
}

/** Undefined once there is nothing left to do. The page has only the start of a paper, so the count is the server's. */
export function paperAhead({ lesson, work, stepsLeft }: Study) {
  const closed = Object.values(work.standings ?? {}).filter((standing) => standing.closed).length;
  const left = (lab.paper(lesson.id)?.questions ?? closed) - closed;
  if (stepsLeft === 0 && left <= 0) return undefined;
  return html`<p class="ahead small">
    The paper goes on once this step is done. ${left > 0 ? `${count(left, 'question')} to go.` : nothing}
  </p>`;
}

export function paperEnd({ withheld }: Study, { next, due }: Paper, closingParts: unknown) {
  const nextPaper = next ? lab.paper(next) : undefined;
  return html`<section class="card finish">
    <p class="eyebrow">✓ Paper finished</p>
    <p>
      Your answers are with your instructor, and there is nothing more to send.
      ${withheld === 'feedback' ? html`Your marks will be here from ${timeView(due)}.` : nothing}
    </p>
    ${closingParts}
    <p>
      ${
        nextPaper
          ? html`<a class="button primary" href="/lessons/${nextPaper.id}"
              >Next paper: ${nextPaper.title} →</a
            >`
          : html`<a class="button primary" href="/">Back to the course →</a>`
      }
    </p>
  </section>`;
}

export function removedNotice() {
  return html`<div class="notice" role="status">
    <p>Your instructor has taken this out of your assignments. <a href="/">Go to the course.</a></p>
  </div>`;
}

/** At the end of an ordinary lesson whose next question has been set. */
export function stopNotice({ title, due, paper }: NonNullable<LessonPage['stopsFor']>) {
  return html`<section class="card stops">
    <p class="eyebrow">The lesson stops here for now</p>
    <p>
      Its next question is in the assignment <b>${title}</b>, so you answer it there. The rest of the lesson
      opens by its due time, ${timeView(due)}.
    </p>
    <p><a class="button primary" href="/lessons/${paper}">Open the assignment →</a></p>
  </section>`;
}
