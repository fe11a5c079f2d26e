import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { isDone } from '../../../labs/lesson/done';
import { exercisesOf, isRequiredStep, type Html } from '../../../labs/lesson/lesson';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import type { Study } from '../../state/study';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import '../machine-map/run-map';
import { prose } from '../../ui/markup';
import './lesson-side.css';

/** Beside a lesson: the map, the learner's place, and the instructor's notes. */
@customElement('lesson-side')
export class LessonSide extends LabElement {
  @property({ attribute: false }) study!: Study;
  @state() private notesWanted = false;
  private readonly wide = matchMedia('(width >= 62rem)').matches;
  private shown?: { result: Study['latestResult']; selected: string };

  private readonly notes = new Task(this, {
    args: () => [this.notesWanted] as const,
    task: ([wanted], { signal }) =>
      wanted
        ? api<{ html: Html }>('GET', `/lessons/${this.study.lesson.id}/notes`, undefined, signal)
        : undefined,
  });

  /** The map follows whichever changed last: the latest run, or the learner's choice of machine. */
  private subject() {
    const result = this.study.latestResult;
    const same = JSON.stringify(result?.measurements) === JSON.stringify(this.shown?.result?.measurements);
    if (!this.shown || !same) this.shown = { result, selected: lab.selected.id };
    const ranOn = result && lab.machine(result.machine);
    const current = ranOn && (ranOn.id === lab.selected.id || this.shown.selected === lab.selected.id);
    const machine = current ? lab.machineOf(result) : undefined;
    return machine ? { machine, result } : { machine: lab.selected.machine, result: undefined };
  }

  private outline() {
    const { lesson, work, visibleBlocks } = this.study;
    return exercisesOf(lesson).map(({ heading, steps: actions }) => {
      const done = actions.filter((action) => isDone(action, work)).length;
      const text = heading?.text ?? lesson.title;
      return html`<li>
        ${heading && visibleBlocks.includes(heading) ? html`<a href="#${heading.id}">${text}</a>` : html`<span>${text}</span>`}
        <span class="dots" role="img" aria-label="${done} of ${actions.length} steps done">
          ${actions.map((action) => html`<i class=${isDone(action, work) ? 'done' : isRequiredStep(action) ? '' : 'optional'}></i>`)}
        </span>
      </li>`;
    });
  }

  override render() {
    const { machine, result } = this.subject();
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
      <details class="notes" ?hidden=${lab.isStudent} @toggle=${() => (this.notesWanted = true)}>
        <summary class="small">Notes for instructors (they give answers away)</summary>
        ${this.notes.render({
          complete: (notes) => (notes ? prose(notes.html || '<p>This lesson has none.</p>') : nothing),
          error: problemNotice,
        })}
      </details>
    </aside>`;
  }
}
