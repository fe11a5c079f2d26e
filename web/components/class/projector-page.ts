import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Projection } from '../../../labs/api/class';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { count } from '../../ui/words';
import { invitationView } from './invitation';
import { firstLesson, lessonMenu } from './lesson-menu';
import { Poller } from './poller';
import { STEP_NAMES, tallyView } from './tally-view';

/** One thing at a time, large, and with nobody's name. The first slide is how to join. */
@customElement('projector-page')
export class ProjectorPage extends LabElement {
  @state() private lesson = firstLesson();
  @state() private slide = 0;
  @state() private revealed = false;
  private readonly projection = new Poller<Projection>(this, () => `/class/projection?lesson=${this.lesson}`);

  private show(slide: number): void {
    this.slide = slide;
    this.revealed = false;
  }

  override render() {
    const { value, error } = this.projection;
    if (!value) return html`<div class="page">${problemNotice(error)}</div>`;
    const steps = value.steps.filter(({ kind }) => kind !== 'run');
    const step = steps[this.slide - 1];
    const choose = (lesson: string) => {
      this.lesson = lesson;
      this.show(1);
      void this.projection.refresh();
    };
    return html`<div class="page column">
      <p class="row">
        ${lessonMenu(this.lesson, choose)}
        <button class="button" @click=${() => this.show(Math.max(0, this.slide - 1))}>← Back</button>
        <button class="button" @click=${() => this.show(Math.min(steps.length, this.slide + 1))}>
          Next →
        </button>
        ${step ? html`<button class="button" aria-pressed=${this.revealed} @click=${() => (this.revealed = !this.revealed)}>${this.revealed ? 'Hide' : 'Show'} the outcome</button>` : nothing}
        ${step ? html`<span class="small">${value.invitation.address} · ${value.invitation.code}</span>` : nothing}
      </p>
      <section class="slide tally">
        ${
          step
            ? html`<h1>${STEP_NAMES[step.kind]}: ${step.done} of ${value.students} done</h1>
                ${tallyView(step.kind === 'question' && !this.revealed ? { ...step, wrong: [] } : step, this.revealed)}`
            : html`<h1>Join the class</h1>
                ${invitationView(value.invitation)}
                <p>${count(value.students, 'student')} so far.</p>`
        }
      </section>
    </div>`;
  }
}
