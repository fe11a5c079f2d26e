// A student's assignments, as the home page lists them above the course.
import { html, nothing } from 'lit';
import type { OwnAssignment } from '../../../labs/api/assignments';
import { count } from '../../../labs/basics/words';
import { lab } from '../../state/lab';
import { outOf, timeView } from './words';
import './assignment-list.css';

function paperLink({ id, title, questions, answered }: OwnAssignment['papers'][number], index: number) {
  return html`<li>
    <a href="/lessons/${id}">
      <span class="ring" style="--done: ${answered / questions}" aria-hidden="true">
        ${answered === questions ? '✓' : index + 1}
      </span>
      <strong>${title}</strong>
      <span class="small">${answered} of ${count(questions, 'question')} answered</span>
    </a>
  </li>`;
}

function assignmentView({ title, due, pastDue, points, earned, papers }: OwnAssignment) {
  const isBegun = papers.some(({ answered }) => answered > 0);
  const showsMark = earned !== undefined && (isBegun || pastDue || earned > 0);
  return html`<div class="card" role="group" aria-label=${title}>
    <div class="heading">
      <h3>${title}</h3>
      <p class="points">${showsMark ? outOf(earned, points) : count(points, 'point')}</p>
      <p class="small">
        ${pastDue ? 'Was due' : 'Due'}
        ${timeView(due)}${earned === undefined ? '. Your mark comes then.' : ''}
      </p>
    </div>
    <ol>
      ${papers.map(paperLink)}
    </ol>
  </div>`;
}

/** Those that are still open come first, the soonest at the top. */
function byUrgency(one: OwnAssignment, other: OwnAssignment): number {
  if (one.pastDue !== other.pastDue) return one.pastDue ? 1 : -1;
  const order = Date.parse(one.due) - Date.parse(other.due);
  return one.pastDue ? -order : order;
}

export function assignmentList() {
  if (lab.assignments.length === 0) return nothing;
  const summary = lab.isStudent
    ? 'These earn points. You have a machine and figures of your own in each.'
    : 'You have a variant of each, to try it as your students will. Your marks are not in the gradebook.';
  return html`<section class="assignment-list">
    <h2>Assignments</h2>
    <p class="small">${summary}</p>
    ${lab.assignments.toSorted(byUrgency).map(assignmentView)}
  </section>`;
}
