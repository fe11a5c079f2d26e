import 'katex/dist/katex.min.css';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { OwnAssignment, Reproduction, Submission } from '../../../labs/api/assignments';
import { count } from '../../../labs/basics/words';
import { api } from '../../state/api';
import { gradebook } from '../../state/gradebook';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { onSubmit } from '../../ui/events';
import { problemNotice } from '../../ui/problem-notice';
import { dueField, isoTime, localTime } from './due-field';
import { gradeTags, submissionPath } from './marks';
import './submitted-question';
import type { SendChange } from './submitted-question';
import { outOf, timeView } from './words';
import './marks.css';
import './submission-page.css';

function reproductionView({ checked, differences }: Reproduction, { questions }: Submission) {
  if (checked === 0) return html`<p>There is no answer to mark yet.</p>`;
  const marked = `${count(checked, 'answer')} marked afresh`;
  if (differences.length === 0) return html`<p><b class="right">✓ The marks are the same.</b> ${marked}.</p>`;
  const numberOf = (lesson: string, step: string) =>
    questions.findIndex(({ question }) => question.lesson === lesson && question.step === step) + 1;
  return html`<p><b class="wrong">✗ ${count(differences.length, 'difference')}</b> in ${marked}:</p>
    <ul class="plain">
      ${differences.map(({ lesson, step, difference }) => html`<li>Question ${numberOf(lesson, step)}: ${difference}</li>`)}
    </ul>`;
}

/** All that one student has done in one assignment, for the instructor. */
@customElement('submission-page')
export class SubmissionPage extends LabElement {
  @property() assignment = '';
  @property() student = '';
  @state() private submission?: Submission;
  @state() private loadProblem?: unknown;
  /** What has been typed as the student's due time. */
  @state() private due?: string;
  @state() private reproduction?: Reproduction | 'under-way';
  private followed?: OwnAssignment[];

  private get path(): string {
    return `/class/assignments/${this.assignment}/students/${this.student}`;
  }

  private readonly send: SendChange = async (method, path, body) => {
    this.submission = await api<Submission>(method, `${this.path}${path}`, body);
    this.loadProblem = undefined;
  };

  /** The lab loads its assignments again whenever they change, and after an outage. */
  protected override willUpdate(): void {
    if (lab.assignments === this.followed) return;
    this.followed = lab.assignments;
    this.send('GET', '').catch((error: unknown) => (this.loadProblem = error));
    if (!gradebook.value) void gradebook.refresh();
  }

  private extend(due: string | null): Promise<void> {
    return this.act(async () => {
      await this.send('PUT', '/extension', { due });
      this.due = undefined;
      lab.announce(due ? 'The deadline is extended.' : 'The extension is withdrawn.');
    }, '.extend');
  }

  private async reproduce(): Promise<void> {
    if (this.reproduction === 'under-way') return;
    this.problem = '';
    this.reproduction = 'under-way';
    try {
      this.reproduction = await api<Reproduction>('POST', `${this.path}/reproduce`);
    } catch (error) {
      this.reproduction = undefined;
      this.showProblem(error);
    }
  }

  private neighbours() {
    const students = gradebook.value?.students ?? [];
    const index = students.findIndex(({ id }) => id === this.student);
    const link = (offset: number, label: string) => {
      const student = index < 0 ? undefined : students[index + offset];
      if (!student) return nothing;
      return html`<a class="button quiet" href=${submissionPath(this.assignment, student.id)}
        >${label}: ${student.name}</a
      >`;
    };
    return html`<nav class="row" aria-label="Other students">
      <a class="button" href="/teach">Back to the class</a> ${link(-1, 'Previous')} ${link(1, 'Next')}
    </nav>`;
  }

  private deadlineCard({ assignment, grade }: Submission) {
    const due = this.due ?? localTime(grade.due);
    const withdraw = html`<button type="button" class="button quiet" @click=${() => this.extend(null)}>
      Withdraw the extension
    </button>`;
    return html`<form
      class="card"
      aria-labelledby="deadline"
      @submit=${onSubmit(() => this.extend(isoTime(due)))}
    >
      <h2 id="deadline">Deadline</h2>
      <p>
        Due ${timeView(assignment.due)}.
        ${grade.extended ? html`<b>Extended to ${timeView(grade.due)}.</b>` : nothing}
      </p>
      ${dueField('Extend to', due, (typed) => (this.due = typed))}
      <p class="row">
        <button class="button extend">Extend the deadline</button> ${grade.extended ? withdraw : nothing}
      </p>
      <p class="small">Late answers from before the new time then count, even if feedback had been shown.</p>
    </form>`;
  }

  private variantCard(submission: Submission) {
    const { reproduction } = this;
    return html`<section class="card" aria-labelledby="variant">
      <h2 id="variant">Variant ${submission.grade.variant}</h2>
      <p class="small">
        This student’s machine, sizes and order of choices come from that number. The lab can simulate and
        mark each of their answers again, which changes nothing.
      </p>
      <p><button class="button" @click=${() => this.reproduce()}>Reproduce the marks</button></p>
      <div role="status">
        ${reproduction === 'under-way' ? html`<p class="small">Simulating…</p>` : reproduction && reproductionView(reproduction, submission)}
      </div>
    </section>`;
  }

  override render() {
    const { submission } = this;
    if (!submission) return html`<div class="page">${problemNotice(this.loadProblem)}</div>`;
    const { student, assignment, grade, questions } = submission;
    return html`<div class="page two-columns">
      <header>
        <p class="eyebrow">Submission · ${assignment.title}</p>
        <h1>${student.name}</h1>
        <p class="lede">${outOf(grade.points, assignment.points)} ${gradeTags(grade)}</p>
        ${this.neighbours()}
      </header>
      <div class="column">
        ${repeat(
          questions,
          ({ question }) => `${question.lesson}/${question.step}`,
          (submitted, index) =>
            html`<submitted-question
              .submitted=${submitted}
              .number=${index + 1}
              .send=${this.send}
            ></submitted-question>`,
        )}
      </div>
      <div class="column">
        ${this.deadlineCard(submission)} ${problemNotice(this.problem || this.loadProblem)}
        ${this.variantCard(submission)}
      </div>
    </div>`;
  }
}
