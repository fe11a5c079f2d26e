import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { GuessTally, Projection, StepTally } from '../../../labs/api/class';
import { at } from '../../../labs/basics/lists';
import { count } from '../../../labs/basics/words';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { loadClassView } from './class-view';
import { invitationView } from './invitation';
import { firstLesson, keepInAddress, lessonMenu } from './lesson-menu';
import { Poller } from './poller';
import { Reveals } from './reveals';
import { STEP_NAMES, tallyView } from './tally-view';
import './projector-page.css';

/** A presenter's remote control sends the page keys. */
const MOVES: Record<string, number> = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };

function joiningSlide({ invitation, students }: Projection) {
  return html`<h1>Join the class</h1>
    ${invitationView(invitation)}
    <p>${count(students, 'student')} so far.</p>`;
}

/** Under a list of choices there is room for one talking point. */
function fitted(step: StepTally): StepTally {
  return step.kind === 'question' && step.choices ? { ...step, wrong: step.wrong.slice(0, 1) } : step;
}

/** The room reads this screen, so it never has the server's own words for an error. */
function troubleNotice() {
  if (lab.me?.role === 'instructor')
    return html`<p class="notice fault" role="alert">
      This view is not up to date. It will reconnect by itself.
    </p>`;
  const cure = lab.isStudent
    ? 'Only the instructor may open this view.'
    : 'To teach a class, start the lab with --class.';
  return html`<p class="notice fault" role="alert">${cure}</p>`;
}

/** One thing at a time, large, and with nobody's name. The first slide is how to join. */
@customElement('projector-page')
export class ProjectorPage extends LabElement {
  @state() private lesson = firstLesson();
  /** The id of the step on show, so that an edit of the lesson does not move it. None is the first slide. */
  @state() private step = new URLSearchParams(location.search).get('step') ?? undefined;
  @state() private reveals = new Reveals(this.lesson);
  private readonly projection = new Poller(this, (signal) =>
    loadClassView<Projection>('/class/projection', this.lesson, signal),
  );

  /** Just after another lesson is chosen, the latest reply is still of the one before. */
  private get steps(): StepTally[] {
    const { value } = this.projection;
    return value?.lesson === this.lesson ? value.steps : [];
  }

  private get slides(): StepTally[] {
    return this.steps.filter(({ kind }) => kind !== 'run');
  }

  override connectedCallback(): void {
    super.connectedCallback();
    window.addEventListener('keydown', this.onKey);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    window.removeEventListener('keydown', this.onKey);
  }

  private readonly onKey = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!move || isModified || event.defaultPrevented) return;
    // The menu keeps the focus once a lesson is chosen, and would otherwise take these keys to change it.
    event.preventDefault();
    this.move(move);
  };

  private show(step?: string): void {
    this.step = step;
    keepInAddress({ lesson: this.lesson, ...(step && { step }) });
    window.scrollTo(0, 0);
  }

  private move(by: number): void {
    const { slides } = this;
    const index = slides.findIndex(({ id }) => id === this.step) + by;
    if (index < slides.length) this.show(slides[index]?.id);
  }

  private async chooseLesson(lesson: string): Promise<void> {
    this.lesson = lesson;
    this.reveals = new Reveals(lesson);
    await this.projection.refresh();
    if (this.lesson === lesson) this.show(this.slides[0]?.id);
  }

  private heldSlide(guesses: GuessTally[]) {
    // Either button takes itself away, and the keyboard's focus with it.
    const focusSlide = () => this.querySelector<HTMLElement>('.slide')?.focus({ preventScroll: true });
    const goBack = () => {
      this.show(at(guesses, 0).id);
      focusSlide();
    };
    const goOn = () => {
      this.reveals.pass(guesses);
      focusSlide();
    };
    return html`<p class="held">
        This slide may give away the outcome of
        ${guesses.length > 1 ? 'earlier guesses' : 'an earlier guess'}.
      </p>
      <p class="row">
        <button class="button primary" @click=${goBack}>Go to that guess</button>
        <button class="button" @click=${goOn}>Show this slide anyway</button>
      </p>`;
  }

  private stepSlide(step: StepTally, students: number) {
    const atRisk = this.reveals.guessesAtRisk(step, this.steps);
    return html`<h1>${STEP_NAMES[step.kind]}: ${step.done} of ${students} done</h1>
      ${atRisk.length > 0 ? this.heldSlide(atRisk) : tallyView(fitted(step), this.reveals.isShown(step))}`;
  }

  private stepControls(step: StepTally, { invitation }: Projection) {
    const isShown = this.reveals.isShown(step);
    const isHeld = this.reveals.guessesAtRisk(step, this.steps).length > 0;
    return html`<button class="button" ?disabled=${isHeld} @click=${() => this.reveals.toggle(step)}>
        ${isShown ? 'Hide' : 'Show'} the outcome
      </button>
      <span class="small">${this.slides.indexOf(step) + 1} of ${this.slides.length}</span>
      <span class="small joining">${invitation.address} · ${invitation.code}</span>`;
  }

  override render() {
    const { value: projection, error } = this.projection;
    const trouble = error ? troubleNotice() : nothing;
    if (!projection) return html`<div class="page">${trouble}</div>`;
    const step = this.slides.find(({ id }) => id === this.step);
    const isCurrent = projection.lesson === this.lesson;
    const slide = step ? this.stepSlide(step, projection.students) : joiningSlide(projection);
    return html`<div class="page column">
      <p class="row">
        ${lessonMenu(this.lesson, (lesson) => void this.chooseLesson(lesson))}
        <button class="button" aria-keyshortcuts="ArrowLeft" @click=${() => this.move(-1)}>← Back</button>
        <button class="button" aria-keyshortcuts="ArrowRight" @click=${() => this.move(1)}>Next →</button>
        ${step ? this.stepControls(step, projection) : nothing}
      </p>
      ${trouble}
      ${isCurrent && projection.lessonProblem ? html`<p class="notice" role="alert">That lesson cannot be shown. Choose another.</p>` : nothing}
      <section class="slide tally" tabindex="-1">${isCurrent ? slide : nothing}</section>
    </div>`;
  }
}
