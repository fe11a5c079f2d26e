// The part of an assignment's form in which one lesson's questions are picked, and given points.
import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import { ASSIGNMENT_LIMITS, type SettableQuestion } from '../../../labs/api/assignments';
import { unique } from '../../../labs/basics/lists';
import { valueOf } from '../../ui/events';

export interface QuestionRow extends SettableQuestion {
  picked: boolean;
  /** As it is typed. */
  points: string;
}

export type ChangeRows = (rows: QuestionRow[], change: Partial<QuestionRow>) => void;

function groupBox(label: unknown, rows: QuestionRow[], change: ChangeRows) {
  const areAllPicked = rows.every(({ picked }) => picked);
  return html`<label class="option">
    <input
      type="checkbox"
      .checked=${live(areAllPicked)}
      .indeterminate=${live(!areAllPicked && rows.some(({ picked }) => picked))}
      @change=${() => change(rows, { picked: !areAllPicked })}
    />
    <span>${label}</span>
  </label>`;
}

function questionView(row: QuestionRow, change: ChangeRows) {
  const { excerpt, kind, picked, points } = row;
  return html`<li>
    ${groupBox(html`${excerpt} <span class="badge">${kind}</span>`, [row], change)}
    <label class="points small">
      <input
        type="number"
        required
        min="0"
        max=${ASSIGNMENT_LIMITS.points}
        step="any"
        aria-label="Points for: ${excerpt}"
        ?disabled=${!picked}
        .value=${points}
        @input=${(event: Event) => change([row], { points: valueOf(event) })}
      />
      points
    </label>
  </li>`;
}

function exerciseView(heading: string, rows: QuestionRow[], change: ChangeRows) {
  return html`<div class="exercise">
    ${rows.length > 1 ? groupBox(heading, rows, change) : html`<p>${heading}</p>`}
    <ul>
      ${rows.map((row) => questionView(row, change))}
    </ul>
  </div>`;
}

/** `rows` are all of one lesson. */
export function questionPicker(title: string, rows: QuestionRow[], change: ChangeRows) {
  const exercises = unique(rows.map(({ section }) => section)).map((heading) =>
    exerciseView(
      heading,
      rows.filter(({ section }) => section === heading),
      change,
    ),
  );
  return html`<fieldset class="question-picker">
    <legend>${groupBox(title, rows, change)}</legend>
    ${exercises}
  </fieldset>`;
}
