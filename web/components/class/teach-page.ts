import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Dashboard, StepTally, StudentRow } from '../../../labs/api/class';
import type { Html } from '../../../labs/lesson/lesson';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { count } from '../../ui/words';
import { prose } from '../../ui/markup';
import { planCard, queueCard, settingBox, type Send } from './controls';
import { invitationView } from './invitation';
import { firstLesson, lessonMenu } from './lesson-menu';
import { Poller } from './poller';
import { STEP_NAMES, tallyView } from './tally-view';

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
    this.act(() => api(method, `/class${path}`, body).then(() => this.dashboard.refresh()));

  private student({
    id,
    nickname,
    personalCode,
    online,
    lesson,
    section,
    steps,
    stepsDone,
    stuck,
  }: StudentRow) {
    const remove = () =>
      confirm(`Remove ${nickname} from the class?`) && this.send('DELETE', `/students/${id}`);
    return html`<tr>
      <th scope="row">
        <a href="/report/${id}">${nickname}</a>
        ${this.codesShown ? html`<code>${personalCode}</code>` : nothing}
        ${online ? nothing : html`<span class="small">away</span>`}
      </th>
      <td>${lab.lesson(lesson)?.title ?? 'Not begun'} <span class="small">${section}</span></td>
      <td>
        ${steps > 0 ? `${stepsDone} of ${steps}` : ''}
        ${stuck ? html`<b class="stuck">Stuck: ${stuck}</b>` : nothing}
      </td>
      <td><button class="button quiet" aria-label="Remove ${nickname}" @click=${remove}>Remove</button></td>
    </tr>`;
  }

  private roster({ roster }: Dashboard) {
    const stuck = roster.filter((row) => row.stuck);
    const places = lab.lessons.flatMap(({ id, title }) => {
      const { length } = roster.filter(({ lesson }) => lesson === id);
      return length > 0 ? `${length} in ${title}` : [];
    });
    return html`<section class="card" aria-labelledby="roster">
      <h2 id="roster">
        ${count(roster.length, 'student')}${stuck.length > 0 ? `, ${stuck.length} stuck` : ''}
      </h2>
      ${
        roster.length === 0
          ? html`<p class="small">Nobody has joined yet. Show them the code.</p>`
          : html`<p class="row small">
                ${places.join(' · ')}
                <label class="option"
                  ><input type="checkbox" @change=${() => (this.codesShown = !this.codesShown)} />Show
                  personal codes</label
                >
              </p>
              <div class="scrolls roster" tabindex="0" role="group" aria-label="Students">
                <table>
                  <tr>
                    <th scope="col">Who</th>
                    <th scope="col">Where</th>
                    <th scope="col">Steps</th>
                    <td></td>
                  </tr>
                  ${repeat(
                    [...stuck, ...roster.filter((row) => !row.stuck)],
                    ({ id }) => id,
                    (row) => this.student(row),
                  )}
                </table>
              </div>`
      }
    </section>`;
  }

  private step(step: StepTally, students: number) {
    const run = () => this.send('POST', '/runs', { lesson: this.lesson, id: step.id });
    return html`<li class="tally">
      <p class="eyebrow">${STEP_NAMES[step.kind]} · ${step.done} of ${students} done</p>
      ${tallyView(step, true)}
      ${step.kind === 'run' && step.shareable ? html`<p><button class="button" @click=${run}>▶ Run once for the whole class</button></p>` : nothing}
    </li>`;
  }

  override render() {
    const { value: dashboard, error } = this.dashboard;
    if (!dashboard)
      return html`<div class="page">
        ${problemNotice(error && (lab.me?.role === 'solo' ? 'To teach a class, start the lab with --class.' : error))}
      </div>`;
    const choose = (lesson: string) => {
      this.lesson = lesson;
      void this.dashboard.refresh();
    };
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
      <div class="column">
        ${this.roster(dashboard)}
        <section class="card" aria-label="One lesson">
          ${lessonMenu(this.lesson, choose)}
          <details>
            <summary>Your notes for it</summary>
            ${this.notes.render({ complete: (notes) => prose(notes.html) })}
          </details>
          <ol class="steps">
            ${dashboard.steps.map((step) => this.step(step, dashboard.students))}
          </ol>
        </section>
      </div>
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
