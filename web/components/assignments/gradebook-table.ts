// The gradebook: a row for each student, and a column for each assignment or for each question of one.
import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Assignment, Grade, Gradebook, GradebookRow, Mark } from '../../../labs/api/assignments';
import { at } from '../../../labs/basics/lists';
import { sum } from '../../../labs/basics/statistics';
import { gradebook } from '../../state/gradebook';
import { valueOf } from '../../ui/events';
import { gradeTags, isBegun, submissionPath, tag } from './marks';

interface Column {
  heading: string;
  /** Spelled out for a column whose heading is only a number. */
  about?: string;
  points: number;
  cell: (student: GradebookRow) => unknown;
}

const SIGNS = { right: '✓', wrong: '✗' };

function gradeCell({ id, name }: GradebookRow, grade: Grade, { title }: Assignment) {
  const figure = isBegun(grade) ? grade.points : 'not begun';
  const label = `${name}, ${title}: ${figure}`;
  return html`<a
      class=${isBegun(grade) ? '' : 'small'}
      href=${submissionPath(grade.assignment, id)}
      aria-label=${label}
      >${figure}</a
    >${gradeTags(grade)}`;
}

function markCell(mark: Mark) {
  const { status, points, lateTries } = mark;
  if (status === 'unanswered' && !mark.changed)
    return html`<span role="img" aria-label="Not answered">–</span>`;
  const sign =
    status === 'right' || status === 'wrong'
      ? html` <span class=${status} role="img" aria-label=${status}>${SIGNS[status]}</span>`
      : nothing;
  return html`${points}${sign}${tag('late', lateTries > 0)}${tag('changed', mark.changed)}`;
}

const assignmentColumn = (assignment: Assignment, index: number): Column => ({
  heading: assignment.title,
  points: assignment.points,
  cell: (student) => gradeCell(student, at(student.grades, index), assignment),
});

function columnsOf({ assignments }: Gradebook): Column[] {
  const index = assignments.findIndex(({ id }) => id === gradebook.shownAssignment);
  const shown = assignments[index];
  if (!shown) {
    const points = Number(sum(assignments.map((assignment) => assignment.points)).toFixed(2));
    const total: Column = { heading: 'Total', points, cell: (student) => html`<b>${student.total}</b>` };
    return [total, ...assignments.map(assignmentColumn)];
  }
  const questions = shown.questions.map(({ excerpt, points }, question): Column => ({
    heading: `Q${question + 1}`,
    about: excerpt,
    points,
    cell: ({ grades }) => markCell(at(at(grades, index).marks, question)),
  }));
  return [{ ...assignmentColumn(shown, index), heading: 'Total' }, ...questions];
}

/** So that "zoe" finds Zoë. */
const folded = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

function matchingStudents(students: GradebookRow[]): GradebookRow[] {
  const wanted = folded(gradebook.search.trim());
  return students.filter(({ name, studentId, email }) =>
    folded([name, studentId, email].join(' ')).includes(wanted),
  );
}

function controls({ assignments }: Gradebook) {
  const option = ({ id, title }: Assignment) =>
    html`<option value=${id} .selected=${id === gradebook.shownAssignment}>Questions of ${title}</option>`;
  return html`<p class="row">
    <input
      type="search"
      aria-label="Find in the gradebook"
      placeholder="Name, ID or email"
      .value=${gradebook.search}
      @input=${(event: Event) => (gradebook.search = valueOf(event))}
    />
    <select aria-label="Columns" @change=${(event: Event) => (gradebook.shownAssignment = valueOf(event))}>
      <option value="">All assignments</option>
      ${repeat(assignments, ({ id }) => id, option)}
    </select>
  </p>`;
}

const headingCell = ({ heading, about, points }: Column) =>
  html`<th scope="col" title=${about ?? nothing}>${heading} <span class="small">of ${points}</span></th>`;

const studentRow = (student: GradebookRow, columns: Column[]) =>
  html`<tr>
    <th scope="row">${student.name} <span class="small">${student.studentId}</span></th>
    ${columns.map(({ cell }) => html`<td>${cell(student)}</td>`)}
  </tr>`;

export function gradebookTable(book: Gradebook) {
  if (book.students.length === 0) return html`<p class="small">There are no students yet.</p>`;
  const columns = columnsOf(book);
  const students = matchingStudents(book.students);
  return html`${controls(book)}
    <div class="scrolls gradebook" tabindex="0" role="group" aria-label="Marks">
      <table>
        <thead>
          <tr>
            <th scope="col">Student</th>
            ${columns.map(headingCell)}
          </tr>
        </thead>
        <tbody>
          ${repeat(
            students,
            ({ id }) => id,
            (student) => studentRow(student, columns),
          )}
        </tbody>
      </table>
    </div>
    <p class="small" role="status">
      ${students.length === 0 ? 'No student matches that.' : 'Open an assignment’s mark to read the work, change a mark or extend the deadline.'}
    </p>`;
}
