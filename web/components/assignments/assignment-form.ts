import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import {
  ASSIGNMENT_LIMITS,
  WITHHELD,
  type Assignment,
  type Item,
  type SettableQuestion,
  type Withheld,
} from '../../../labs/api/assignments';
import { at, unique } from '../../../labs/basics/lists';
import { sum } from '../../../labs/basics/statistics';
import { count } from '../../../labs/basics/words';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { onSubmit, valueOf } from '../../ui/events';
import { problemNotice } from '../../ui/problem-notice';
import { dueField, isoTime, localTime } from './due-field';
import { questionPicker, type ChangeRows, type QuestionRow } from './question-picker';

const WITHHOLDING: Record<Withheld, { name: string; meaning: string }> = {
  nothing: { name: 'Nothing', meaning: 'As in a lesson. Asking for the answer earns no points.' },
  answers: {
    name: 'The answers',
    meaning: 'Students are told right or wrong, but see no solution or explanation.',
  },
  feedback: {
    name: 'All feedback',
    meaning: 'No verdicts, hints, test results or marks. A student’s last answer counts.',
  },
};

function endOfDayNextWeek(): Date {
  const due = new Date();
  due.setDate(due.getDate() + 7);
  due.setHours(23, 59);
  return due;
}

const rowsOf = (assignment?: Assignment): QuestionRow[] =>
  assignment?.questions.map((question) => ({ ...question, picked: true, points: `${question.points}` })) ??
  [];

const itemsOf = (rows: QuestionRow[]): Item[] =>
  rows
    .filter(({ picked }) => picked)
    .map(({ lesson, step, points }) => ({ lesson, step, points: Number(points) }));

async function settableQuestions(lesson: string): Promise<SettableQuestion[]> {
  const { questions } = await api<{ questions: SettableQuestion[] }>(
    'GET',
    `/class/questions?lesson=${lesson}`,
  );
  return questions;
}

/** Sets an assignment, or edits the one that it is given. It fires `close`, with the assignment if it saved one. */
@customElement('assignment-form')
export class AssignmentForm extends LabElement {
  @property({ attribute: false }) assignment?: Assignment;
  @state() private name = '';
  @state() private due = localTime(endOfDayNextWeek());
  @state() private tries = '3';
  @state() private withhold: Withheld = 'answers';
  @state() private rows: QuestionRow[] = [];
  @state() private lessonToAdd = '';

  private get lessons(): string[] {
    return unique(this.rows.map(({ lesson }) => lesson));
  }

  protected override willUpdate(): void {
    const { assignment } = this;
    if (this.hasUpdated || !assignment) return;
    this.name = assignment.title;
    this.due = localTime(assignment.due);
    this.tries = `${assignment.tries}`;
    this.withhold = assignment.withhold;
    this.rows = rowsOf(assignment);
    // A lesson that has been edited, or has gone, no longer tells what the assignment's copy of it holds.
    const unedited = this.lessons.filter((id) => lab.lesson(id) && !assignment.edited.includes(id));
    for (const lesson of unedited) this.addUnpickedQuestions(lesson).catch(this.showProblem);
  }

  protected override firstUpdated(): void {
    this.querySelector('input')?.focus();
  }

  private async addUnpickedQuestions(lesson: string): Promise<void> {
    const questions = await settableQuestions(lesson);
    this.rows = this.lessons.flatMap((id) => {
      const rows = this.rows.filter((row) => row.lesson === id);
      if (id !== lesson) return rows;
      return questions.map(
        (question) =>
          rows.find(({ step }) => step === question.step) ?? { ...question, picked: false, points: '1' },
      );
    });
  }

  private async addLesson(): Promise<void> {
    const lesson = lab.lesson(this.lessonToAdd);
    if (!lesson) throw new Error('Choose a lesson to add.');
    const questions = await settableQuestions(lesson.id);
    if (questions.length === 0)
      throw new Error(`“${lesson.title}” has no question that the server can mark.`);
    this.rows = [...this.rows, ...questions.map((question) => ({ ...question, picked: true, points: '1' }))];
    this.lessonToAdd = '';
  }

  private readonly changeRows: ChangeRows = (changed, change) => {
    this.rows = this.rows.map((row) => (changed.includes(row) ? { ...row, ...change } : row));
  };

  private async save(): Promise<void> {
    const { assignment } = this;
    const items = itemsOf(this.rows);
    if (items.length === 0) throw new Error('Add a lesson, and pick at least one of its questions.');
    const terms = {
      title: this.name,
      due: isoTime(this.due),
      tries: Number(this.tries),
      withhold: this.withhold,
    };
    if (!assignment) {
      this.emit('close', await api('POST', '/class/assignments', { ...terms, items }));
      return;
    }
    const hasSameItems = JSON.stringify(items) === JSON.stringify(itemsOf(rowsOf(assignment)));
    const changes = {
      ...terms,
      // The field has no seconds, and cannot tell apart the two hours of a night when the clocks go back.
      due: this.due === localTime(assignment.due) ? undefined : terms.due,
      items: hasSameItems ? undefined : items,
    };
    this.emit('close', await api('PATCH', `/class/assignments/${assignment.id}`, changes));
  }

  private termsFields() {
    return html`<label class="field">
        Title
        <input
          type="text"
          required
          maxlength=${ASSIGNMENT_LIMITS.title}
          .value=${this.name}
          @input=${(event: Event) => (this.name = valueOf(event))}
        />
      </label>
      <div class="row fields">
        ${dueField('Due', this.due, (due) => (this.due = due))}
        <label class="field">
          Tries at each question
          <input
            type="number"
            required
            min="1"
            max=${ASSIGNMENT_LIMITS.tries}
            .value=${this.tries}
            @input=${(event: Event) => (this.tries = valueOf(event))}
          />
        </label>
      </div>
      <p class="notice" ?hidden=${!(new Date(this.due) < new Date())}>
        That time has passed. Answers given after it are late, and nothing is withheld.
      </p>`;
  }

  private withholdField() {
    const option = (withhold: Withheld) =>
      html`<label class="option">
        <input
          type="radio"
          name="withhold"
          .checked=${withhold === this.withhold}
          @change=${() => (this.withhold = withhold)}
        />
        <span>${WITHHOLDING[withhold].name} <span class="small">${WITHHOLDING[withhold].meaning}</span></span>
      </label>`;
    return html`<fieldset class="withhold">
      <legend>Withheld until it is due</legend>
      ${WITHHELD.map(option)}
    </fieldset>`;
  }

  private lessonMenu() {
    const { lessons: added, lessonToAdd } = this;
    const groups = lab.course.modules.map(
      ({ title, lessons }) =>
        html`<optgroup label=${title}>
          ${lessons.map(
            ({ id, title }) =>
              html`<option value=${id} .selected=${id === lessonToAdd} ?disabled=${added.includes(id)}>
                ${title}
              </option>`,
          )}
        </optgroup>`,
    );
    const add = () => this.act(() => this.addLesson(), '.question-picker:last-of-type input');
    return html`<p class="row">
      <select aria-label="Lesson to add" @change=${(event: Event) => (this.lessonToAdd = valueOf(event))}>
        <option value="" .selected=${!lessonToAdd}>Choose a lesson…</option>
        ${groups}
      </select>
      <button type="button" class="button" @click=${add}>Add its questions</button>
    </p>`;
  }

  private questionsField() {
    const pickers = this.lessons.map((lesson) => {
      const rows = this.rows.filter((row) => row.lesson === lesson);
      return questionPicker(at(rows, 0).lessonTitle, rows, this.changeRows);
    });
    return html`<fieldset class="questions">
      <legend>Questions</legend>
      ${pickers} ${this.lessonMenu()}
      <p class="small">
        Until it is due, the ordinary lesson stops before the first question that you pick.
        ${this.assignment ? 'A question that you untick no longer counts for anyone.' : nothing}
      </p>
    </fieldset>`;
  }

  override render() {
    const items = itemsOf(this.rows);
    const points = Number(sum(items.map((item) => item.points ?? 0)).toFixed(2));
    const heading = this.assignment ? `Edit ${this.assignment.title}` : 'A new assignment';
    return html`<form aria-label=${heading} @submit=${onSubmit(() => this.act(() => this.save()))}>
      <h3>${heading}</h3>
      ${this.termsFields()} ${this.questionsField()} ${this.withholdField()} ${problemNotice(this.problem)}
      <p class="row">
        <button class="button primary">${this.assignment ? 'Save the changes' : 'Set it'}</button>
        <button type="button" class="button quiet" @click=${() => this.emit('close', undefined)}>
          Cancel
        </button>
        <span class="small">${count(items.length, 'question')}, ${count(points, 'point')}</span>
      </p>
    </form>`;
  }
}
