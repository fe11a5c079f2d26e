import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Dashboard, StepTally } from '../../../labs/api/class';
import { messageOf, type InputError } from '../../../labs/basics/errors';
import type { Html } from '../../../labs/lesson/lesson';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { prose } from '../../ui/markup';
import '../assignments/assignments-card';
import { classRunControls } from './class-run';
import { loadClassView, type ClassView } from './class-view';
import { settingBox, type Send } from './controls';
import { invitationView } from './invitation';
import { firstLesson, keepInAddress, lessonMenu } from './lesson-menu';
import { planCard } from './plan-card';
import { Poller } from './poller';
import { queueCard } from './queue-card';
import { rosterCard } from './roster-card';
import { STEP_NAMES, tallyView } from './tally-view';

function whyNoDashboard(error: unknown) {
  if (!error) return nothing;
  return problemNotice(lab.me?.role === 'solo' ? 'To teach a class, start the lab with --class.' : error);
}

function whyNoLesson(lesson: string, problem: InputError) {
  if (problem.code !== 'not-found') return problemNotice(problem);
  return problemNotice(
    `The course has no lesson “${lesson}” now. It may have been renamed, or have an error. Any work in it is kept, in the reports and the CSV. Choose another lesson.`,
  );
}

function staleNotice(error: unknown, since?: Date) {
  if (!error) return nothing;
  const lead = `The dashboard has not been updated since ${since?.toLocaleTimeString()}, and is still trying.`;
  return html`<div class="stale">${problemNotice(`${lead}\n${messageOf(error)}`)}</div>`;
}

/** The instructor's dashboard. */
@customElement('teach-page')
export class TeachPage extends LabElement {
  @state() private lesson = firstLesson();
  @state() private codesShown = false;
  private readonly dashboard = new Poller(this, (signal) =>
    loadClassView<Dashboard>('/class', this.lesson, signal),
  );
  private readonly notes = new Task(this, {
    // The course is fetched again after every edit of the content.
    args: () => [this.lesson, lab.course] as const,
    task: ([lesson], { signal }) => api<{ html: Html }>('GET', `/lessons/${lesson}/notes`, undefined, signal),
  });

  private readonly send: Send = (method, path, body) =>
    this.act(async () => {
      await api(method, `/class${path}`, body);
      await this.dashboard.refresh();
    });

  private chooseLesson(lesson: string): void {
    this.lesson = lesson;
    keepInAddress({ lesson });
    void this.dashboard.refresh();
  }

  /** Not by a link, since what follows a # in this page's address is taken for the instructor's code. */
  private goToAssignments(): void {
    const card = this.querySelector<HTMLElement>('assignments-card');
    card?.scrollIntoView();
    card?.focus({ preventScroll: true });
  }

  private stepView(step: StepTally, { lesson, students }: ClassView<Dashboard>) {
    const runForClass = () => void this.send('POST', '/runs', { lesson, id: step.id });
    return html`<li class="tally">
      <p class="eyebrow">${STEP_NAMES[step.kind]} · ${step.done} of ${students} done</p>
      ${tallyView(step, true)} ${step.kind === 'run' ? classRunControls(step, runForClass) : nothing}
    </li>`;
  }

  private lessonBody(dashboard: ClassView<Dashboard>) {
    const { lesson, lessonProblem, steps } = dashboard;
    if (lessonProblem) return whyNoLesson(lesson, lessonProblem);
    const { value: notes, error } = this.notes;
    return html`<details>
        <summary>Your notes for it</summary>
        ${notes ? prose(notes.html) : problemNotice(error)}
      </details>
      <ol class="steps">
        ${steps.map((step) => this.stepView(step, dashboard))}
      </ol>`;
  }

  private lessonCard(dashboard: ClassView<Dashboard>) {
    return html`<section class="card" aria-label="One lesson">
      ${lessonMenu(this.lesson, (lesson) => this.chooseLesson(lesson))} ${this.lessonBody(dashboard)}
    </section>`;
  }

  override render() {
    const { value: dashboard, error, updatedAt } = this.dashboard;
    if (!dashboard) return html`<div class="page">${whyNoDashboard(error)}</div>`;
    const roster = rosterCard(dashboard.roster, {
      codesShown: this.codesShown,
      toggleCodes: () => (this.codesShown = !this.codesShown),
      send: this.send,
    });
    return html`${staleNotice(error, updatedAt)}
      <div class="page two-columns">
        <header>
          <h1>Your class</h1>
          <p class="row">
            <a class="button" href="/projector?lesson=${this.lesson}" target="_blank"
              >Open the projector view</a
            >
            <a class="button" href="/api/class/export" download>Save all results as CSV</a>
            <button class="button" @click=${() => this.goToAssignments()}>Assignments and marks ↓</button>
          </p>
        </header>
        <div class="column">${roster} ${this.lessonCard(dashboard)}</div>
        <div class="column">
          <section class="card" aria-label="Joining">
            ${invitationView(dashboard.invitation)}
            ${settingBox(dashboard, 'closed', 'Let nobody else join', this.send)}
          </section>
          ${queueCard(dashboard, this.send)} ${planCard(dashboard, this.send)}
        </div>
        <assignments-card tabindex="-1"></assignments-card>
        <div class="banner">${problemNotice(this.problem)}</div>
      </div>`;
  }
}
