import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Projection, StepTally } from '../../../labs/api/class';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { count } from '../../../labs/basics/words';
import { invitationView } from './invitation';
import { firstLesson, lessonMenu } from './lesson-menu';
import { Poller } from './poller';
import { STEP_NAMES, tallyView } from './tally-view';

function joiningSlide({ invitation, students }: Projection) {
  return html`<h1>Join the class</h1>
    ${invitationView(invitation)}
    <p>${count(students, 'student')} so far.</p>`;
}

function stepSlide(step: StepTally, students: number, revealed: boolean) {
  // The wrong answers would give the right one away.
  const shown = step.kind === 'question' && !revealed ? { ...step, wrong: [] } : step;
  return html`<h1>${STEP_NAMES[step.kind]}: ${step.done} of ${students} done</h1>
    ${tallyView(shown, revealed)}`;
}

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

  private chooseLesson(lesson: string): void {
    this.lesson = lesson;
    this.show(1);
    void this.projection.refresh();
  }

  private stepControls({ invitation }: Projection) {
    return html`<button
        class="button"
        aria-pressed=${this.revealed}
        @click=${() => (this.revealed = !this.revealed)}
      >
        ${this.revealed ? 'Hide' : 'Show'} the outcome
      </button>
      <span class="small">${invitation.address} · ${invitation.code}</span>`;
  }

  override render() {
    const { value: projection, error } = this.projection;
    if (!projection) return html`<div class="page">${problemNotice(error)}</div>`;
    const steps = projection.steps.filter(({ kind }) => kind !== 'run');
    const step = steps[this.slide - 1];
    const back = () => this.show(Math.max(0, this.slide - 1));
    const next = () => this.show(Math.min(steps.length, this.slide + 1));
    return html`<div class="page column">
      <p class="row">
        ${lessonMenu(this.lesson, (lesson) => this.chooseLesson(lesson))}
        <button class="button" @click=${back}>← Back</button>
        <button class="button" @click=${next}>Next →</button>
        ${step ? this.stepControls(projection) : nothing}
      </p>
      <section class="slide tally">
        ${step ? stepSlide(step, projection.students, this.revealed) : joiningSlide(projection)}
      </section>
    </div>`;
  }
}
