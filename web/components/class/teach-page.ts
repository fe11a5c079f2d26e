import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Dashboard, StepTally } from '../../../labs/api/class';
import type { Html } from '../../../labs/lesson/lesson';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { prose } from '../../ui/markup';
import '../assignments/assignments-card';
import { settingBox, type Send } from './controls';
import { invitationView } from './invitation';
import { firstLesson, lessonMenu } from './lesson-menu';
import { planCard } from './plan-card';
import { Poller } from './poller';
import { queueCard } from './queue-card';
import { rosterCard } from './roster-card';
import { STEP_NAMES, tallyView } from './tally-view';

function whyNoDashboard(error: unknown) {
  if (!error) return nothing;
  return problemNotice(lab.me?.role === 'solo' ? 'To teach a class, start the lab with --class.' : error);
}

/** The instructor's dashboard. */
@customElement('teach-page')
export class TeachPage extends LabElement {
  @state() private lesson = firstLesson();
  @state() private codesShown = false;
  private readonly dashboard = new Poller<Dashboard>(this, () => `/class?lesson=${this.lesson}`);
  private readonly notes = new Task(this, {
    args: () => [this.lesson] as const,
    task: ([lesson], { signal }) => api<{ html: Html }>('GET', `/lessons/${lesson}/notes`, undefined, signal),
  });

  private readonly send: Send = (method, path, body) =>
    this.act(async () => {
      await api(method, `/class${path}`, body);
      await this.dashboard.refresh();
    });

  private chooseLesson(lesson: string): void {
    this.lesson = lesson;
    void this.dashboard.refresh();
  }

  private classRunButton(step: StepTally) {
    if (step.kind !== 'run' || !step.shareable) return nothing;
    const run = () => this.send('POST', '/runs', { lesson: this.lesson, id: step.id });
    return html`<p><button class="button" @click=${run}>▶ Run once for the whole class</button></p>`;
  }

  private stepView(step: StepTally, students: number) {
    return html`<li class="tally">
      <p class="eyebrow">${STEP_NAMES[step.kind]} · ${step.done} of ${students} done</p>
      ${tallyView(step, true)} ${this.classRunButton(step)}
    </li>`;
  }

  private lessonCard({ steps, students }: Dashboard) {
    return html`<section class="card" aria-label="One lesson">
      ${lessonMenu(this.lesson, (lesson) => this.chooseLesson(lesson))}
      <details>
        <summary>Your notes for it</summary>
        ${this.notes.render({ complete: (notes) => prose(notes.html) })}
      </details>
      <ol class="steps">
        ${steps.map((step) => this.stepView(step, students))}
      </ol>
    </section>`;
  }

  override render() {
    const { value: dashboard, error } = this.dashboard;
    if (!dashboard) return html`<div class="page">${whyNoDashboard(error)}</div>`;
    const roster = rosterCard(dashboard.roster, {
      codesShown: this.codesShown,
      toggleCodes: () => (this.codesShown = !this.codesShown),
      send: this.send,
    });
    return html`<div class="page two-columns">
      <header>
        <h1>Your class</h1>
        <p class="row">
          <a class="button" href="/projector?lesson=${this.lesson}" target="_blank"
            >Open the projector view</a
          >
          <a class="button" href="/api/class/export" download>Save all results as CSV</a>
        </p>
      </header>
      <div class="column">${roster} <assignments-card></assignments-card> ${this.lessonCard(dashboard)}</div>
      <div class="column">
        <section class="card" aria-label="Joining">
          ${invitationView(dashboard.invitation)}
          ${settingBox(dashboard, 'closed', 'Let nobody else join', this.send)}
        </section>
        ${queueCard(dashboard, this.send)} ${planCard(dashboard, this.send)}
      </div>
      <div class="banner">${problemNotice(this.problem)}</div>
    </div>`;
  }
}
