import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { isDone } from '../../../labs/lesson/done';
import { exercisesOf, isRequiredStep, type Html, type Step } from '../../../labs/lesson/lesson';
import type { Work } from '../../../labs/lesson/work';
import type { Machine } from '../../../labs/machine/schema';
import type { Result } from '../../../labs/result/result';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import type { Study } from '../../state/study';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import '../machine-map/run-map';
import { prose } from '../../ui/markup';
import './lesson-side.css';

/** Every reply from the server brings new objects, so runs are told apart by what they measured. */
function isSameRun(a?: Result, b?: Result): boolean {
  return JSON.stringify(a?.measurements) === JSON.stringify(b?.measurements);
}

function dotClass(step: Step, work: Work): string {
  if (isDone(step, work)) return 'done';
  return isRequiredStep(step) ? '' : 'optional';
}

/** Beside a lesson: the map, the learner's progress, and the instructor's notes. */
@customElement('lesson-side')
export class LessonSide extends LabElement {
  @property({ attribute: false }) study!: Study;
  @state() private notesOpened = false;
  private readonly wide = matchMedia('(width >= 62rem)').matches;
  /** The latest run, and the id of the machine that was chosen when it came. */
  private lastSeen?: { result?: Result; chosenId: string };

  private readonly notes = new Task(this, {
    args: () => [this.notesOpened] as const,
    task: ([opened], { signal }) =>
      opened
        ? api<{ html: Html }>('GET', `/lessons/${this.study.lesson.id}/notes`, undefined, signal)
        : undefined,
  });

  /** The map follows whichever changed last: the latest run, or the learner's choice of machine. */
  private machineAndResult(): { machine: Machine; result?: Result } {
    const result = this.study.latestResult;
    const chosen = lab.selected;
    if (!this.lastSeen || !isSameRun(result, this.lastSeen.result))
      this.lastSeen = { result, chosenId: chosen.id };
    if (!result || !lab.machine(result.machine)) return { machine: chosen.machine };

    const choseAnotherSince = chosen.id !== result.machine && chosen.id !== this.lastSeen.chosenId;
    const ranOn = choseAnotherSince ? undefined : lab.machineOf(result);
    return ranOn ? { machine: ranOn, result } : { machine: chosen.machine };
  }

  private outline() {
    const { lesson, work, visibleBlocks } = this.study;
    return exercisesOf(lesson).map(({ heading, steps }) => {
      const done = steps.filter((step) => isDone(step, work)).length;
      const text = heading?.text ?? lesson.title;
      const reached = heading && visibleBlocks.includes(heading);
      return html`<li>
        ${reached ? html`<a href="#${heading.id}">${text}</a>` : html`<span>${text}</span>`}
        <span class="dots" role="img" aria-label="${done} of ${steps.length} steps done">
          ${steps.map((step) => html`<i class=${dotClass(step, work)}></i>`)}
        </span>
      </li>`;
    });
  }

  override render() {
    const { machine, result } = this.machineAndResult();
    return html`<aside aria-label="Beside the lesson">
      <details class="map" ?open=${this.wide}>
        <summary><span class="eyebrow">Map</span> <b>${machine.name}</b></summary>
        <run-map .machine=${machine} .result=${result}></run-map>
      </details>
      <nav aria-label="In this lesson">
        <ol>
          ${this.outline()}
        </ol>
      </nav>
      <details class="notes" ?hidden=${lab.isStudent} @toggle=${() => (this.notesOpened = true)}>
        <summary class="small">Notes for instructors (they give answers away)</summary>
        ${this.notes.render({
          complete: (notes) => (notes ? prose(notes.html || '<p>This lesson has none.</p>') : nothing),
          error: problemNotice,
        })}
      </details>
    </aside>`;
  }
}
