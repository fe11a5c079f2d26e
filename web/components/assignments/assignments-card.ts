import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Assignment, Gradebook, OwnAssignment, Withheld } from '../../../labs/api/assignments';
import { at } from '../../../labs/basics/lists';
import { count } from '../../../labs/basics/words';
import { api } from '../../state/api';
import { gradebook } from '../../state/gradebook';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import './assignment-form';
import { gradebookTable } from './gradebook-table';
import { isBegun } from './marks';
import { countTries, timeView } from './words';
import './assignments-card.css';
import './marks.css';

/** A whole class's marks are far more work for the server than the rest of the dashboard. */
const REFRESH_MS = 30_000;

const NEW = 'new';

const WITHHOLDING: Record<Withheld, string> = {
  nothing: 'nothing withheld',
  answers: 'answers withheld',
  feedback: 'feedback withheld',
};

const TITLES = new Intl.ListFormat('en-GB');

/** They stand for as long as the assignment does, so they are folded. */
function warningsView(warnings: string[]) {
  if (warnings.length === 0) return nothing;
  return html`<details class="warnings">
    <summary>${count(warnings.length, 'warning')}</summary>
    ${warnings.map((warning) => html`<p class="small">${warning}</p>`)}
  </details>`;
}

/** The dashboard's assignments, and its gradebook. */
@customElement('assignments-card')
export class AssignmentsCard extends LabElement {
  /** The id of the assignment whose form is open, or NEW. */
  @state() private editing?: string;
  private timer?: ReturnType<typeof setInterval>;
  private followed?: OwnAssignment[];

  /** The assignment that was being edited may have been removed in another tab. */
  private get isFormOpen(): boolean {
    return (
      this.editing === NEW || Boolean(gradebook.value?.assignments.some(({ id }) => id === this.editing))
    );
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.timer = setInterval(() => {
      if (!document.hidden && lab.assignments.length > 0) void gradebook.refresh();
    }, REFRESH_MS);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.timer);
  }

  /** The lab loads its assignments again whenever they or the lessons change, and after an outage. */
  protected override willUpdate(): void {
    if (lab.assignments !== this.followed) void gradebook.refresh();
    this.followed = lab.assignments;
  }

  private closeForm(saved: Assignment | null): Promise<void> {
    const opener = `[data-opens="${saved?.id ?? this.editing}"]`;
    return this.act(async () => {
      if (saved) {
        await gradebook.refresh();
        lab.announce(`${saved.title} is saved.`);
      }
      this.editing = undefined;
    }, opener);
  }

  private async change(method: string, { id }: Assignment, body?: object): Promise<void> {
    await api(method, `/class/assignments/${id}`, body);
    await gradebook.refresh();
  }

  private removeAssignment(assignment: Assignment, begun: number): void {
    const loss = begun > 0 ? ` The marks of ${count(begun, 'student')} go with it, for good.` : '';
    if (confirm(`Remove “${assignment.title}”?${loss}`))
      void this.act(() => this.change('DELETE', assignment), `[data-opens="${NEW}"]`);
  }

  private form(assignment?: Assignment) {
    return html`<assignment-form
      .assignment=${assignment}
      @close=${({ detail }: CustomEvent<Assignment | null>) => this.closeForm(detail)}
    ></assignment-form>`;
  }

  private editedNotice(assignment: Assignment) {
    if (assignment.edited.length === 0) return nothing;
    const titles = assignment.edited.map((id) => `“${lab.lesson(id)?.title ?? id}”`);
    const takeEdits = () =>
      this.act(
        () => this.change('PATCH', assignment, { takeEdits: true }),
        `[data-opens="${assignment.id}"]`,
      );
    return html`<div class="notice">
      <p>
        You have edited ${TITLES.format(titles)} since this was set. Students still have the earlier wording.
        If you take the edits, marks that are already given stay.
      </p>
      <button class="button" @click=${takeEdits}>Take the edits</button>
    </div>`;
  }

  private summary(assignment: Assignment, index: number, { students }: Gradebook) {
    const { id, title, due, questions, points, tries, withhold, warnings } = assignment;
    const begun = students.filter(({ grades }) => isBegun(at(grades, index))).length;
    const paper = lab.assignments.find((own) => own.id === id)?.papers[0];
    const terms = [
      count(questions.length, 'question'),
      count(points, 'point'),
      countTries(tries),
      WITHHOLDING[withhold],
    ];
    return html`<div class="summary">
        <div>
          <h3>${title}</h3>
          <p class="small">Due ${timeView(due)} · ${begun} of ${students.length} begun</p>
          <p class="small">${terms.join(' · ')}</p>
        </div>
        <p class="actions">
          ${paper ? html`<a class="button quiet" href="/lessons/${paper.id}" aria-label="Try ${title}">Try</a>` : nothing}
          <button
            class="button quiet"
            aria-label="Edit ${title}"
            data-opens=${id}
            ?hidden=${this.isFormOpen}
            @click=${() => (this.editing = id)}
          >
            Edit
          </button>
          <button
            class="button quiet"
            aria-label="Remove ${title}"
            @click=${() => this.removeAssignment(assignment, begun)}
          >
            Remove
          </button>
        </p>
      </div>
      ${warningsView(warnings)} ${this.editedNotice(assignment)}`;
  }

  private list(book: Gradebook) {
    if (book.assignments.length === 0) {
      return html`<p class="small">
        Set questions from the lessons, for points. Each student gets a machine and figures of their own, and
        the server marks their answers.
      </p>`;
    }
    const item = (assignment: Assignment, index: number) =>
      html`<li>
        ${this.editing === assignment.id ? this.form(assignment) : this.summary(assignment, index, book)}
      </li>`;
    return html`<ol class="assignments">
      ${repeat(book.assignments, ({ id }) => id, item)}
    </ol>`;
  }

  private newAssignment() {
    if (this.editing === NEW) return this.form();
    if (this.isFormOpen) return nothing;
    return html`<p>
      <button class="button" data-opens=${NEW} @click=${() => (this.editing = NEW)}>Set an assignment</button>
    </p>`;
  }

  private gradebookCard(book: Gradebook) {
    if (book.assignments.length === 0) return nothing;
    return html`<section class="card" aria-labelledby="gradebook">
      <div class="summary">
        <h2 id="gradebook">Gradebook</h2>
        <p class="actions">
          <button class="button quiet" @click=${() => gradebook.refresh()}>Refresh</button>
          <a class="button" href="/api/class/gradebook?format=csv" download>Save the gradebook as CSV</a>
        </p>
      </div>
      ${gradebookTable(book)}
    </section>`;
  }

  override render() {
    const book = gradebook.value;
    return html`<section class="card" aria-labelledby="assignments">
        <h2 id="assignments">Assignments</h2>
        ${book ? [this.list(book), this.newAssignment()] : nothing}
        ${problemNotice(this.problem || gradebook.problem)}
      </section>
      ${book ? this.gradebookCard(book) : nothing}`;
  }
}
