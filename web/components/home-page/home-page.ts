import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { LessonSummary } from '../../../labs/api';
import { describeGpus } from '../../../labs/machine/describe';
import { unmetNeed } from '../../../labs/machine/needs';
import type { Machine } from '../../../labs/machine/schema';
import { LOCAL, type Missing } from '../../../labs/run/target';
import { browserGpu } from '../../state/browser-gpu';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import '../machine-map/machine-map';
import { count } from '../../ui/words';
import './home-page.css';

const finished = ({ steps, stepsDone }: LessonSummary) => steps > 0 && stepsDone === steps;

function whereItRuns({ experiments, live: anyLive }: LessonSummary): string {
  const local = lab.machine(LOCAL)?.machine;
  const live = experiments.filter((id) => anyLive && local && !unmetNeed(lab.experiment(id).needs, local));
  if (!local || experiments.length === 0) return '';
  return live.length === experiments.length
    ? 'runs live'
    : live.length > 0
      ? 'partly live'
      : 'simulated here';
}

function lessonLink(lesson: LessonSummary) {
  const { id, title, summary, minutes, exercises, steps, stepsDone } = lesson;
  const progress = finished(lesson) ? 'Finished' : stepsDone > 0 ? `${stepsDone} of ${steps} steps done` : '';
  const details = [`${minutes} minutes`, count(exercises, 'exercise'), whereItRuns(lesson)].filter(Boolean);
  return html`<li>
    <a href="/lessons/${id}">
      <span class="ring" style="--done: ${stepsDone / (steps || 1)}" aria-hidden="true">
        ${finished(lesson) ? '✓' : lab.lessons.indexOf(lesson) + 1}
      </span>
      <strong>${title}</strong>
      <span class="summary">${summary}</span>
      <span class="small">${details.join(' · ')}${progress ? html` · <b>${progress}</b>` : nothing}</span>
    </a>
  </li>`;
}

function browserNote() {
  const { adapter, missing } = browserGpu();
  if (!adapter)
    return missing && html`<p class="small">${missing} The lessons’ WebGPU steps are all optional.</p>`;
  return html`<p class="small">
    Some steps also run in this browser, by WebGPU, on
    ${adapter.software ? `a software adapter (${adapter.name})` : adapter.name}.
  </p>`;
}

@customElement('home-page')
export class HomePage extends LabElement {
  private present(machine: Machine) {
    const onServer = lab.course.experiments.filter(({ browser }) => !browser);
    const obstacles = onServer.flatMap(({ title, needs }) => {
      const obstacle = unmetNeed(needs, machine);
      return obstacle ? html`<li><b>${title}.</b> ${obstacle}</li>` : [];
    });
    const total = onServer.length;
    return html`
      <h2>${describeGpus(machine)}</h2>
      ${
        obstacles.length === 0
          ? html`<p>All ${total} experiments will run live on ${lab.here}.</p>`
          : html`<p>
                ${total - obstacles.length} of the ${total} experiments will run live. The rest will be
                simulated:
              </p>
              <ul class="small">
                ${obstacles}
              </ul>`
      }
    `;
  }

  private absent({ problem, remedy, detail }: Missing) {
    return html`
      <h2>${problem}</h2>
      <p>
        You still get the whole course. Every experiment runs on a simulated or recorded machine, and says so.
      </p>
      <details class="small" ?hidden=${lab.isStudent}>
        <summary>How to run live instead</summary>
        <p>${remedy}</p>
        ${detail ? html`<p><code>${detail}</code></p>` : nothing}
        <button class="button" @click=${() => this.act(() => lab.lookAgain())}>Look again</button>
      </details>
      ${problemNotice(this.problem)}
    `;
  }

  override render() {
    const { lessons, list, selected } = lab;
    const local = lab.machine(LOCAL)?.machine;
    const { today } = lab.me ?? {};
    const planned = today?.lessons.flatMap((id) => lab.lesson(id) ?? []) ?? [];
    const open = (some: LessonSummary[]) => some.filter((lesson) => !finished(lesson));
    const next = open(planned)[0] ?? open(lessons).find(({ stepsDone }) => stepsDone > 0) ?? open(lessons)[0];
    const modules = [
      ...(today ? [{ id: 'today', title: 'Today', summary: today.title, lessons: planned }] : []),
      ...lab.course.modules,
    ];
    const begun = lessons.some(({ stepsDone }) => stepsDone > 0);
    return html`<div class="page">
      <div class="intro">
        <h1>How GPUs talk to each other</h1>
        <p class="lede">
          Make a guess, run the experiment, and watch the lesson rewrite itself around the result. If you can
          follow a loop and know what a pointer is, you are ready.
        </p>
        <p class="row">
          ${next ? html`<a class="button primary" href="/lessons/${next.id}">${begun ? 'Continue' : 'Begin'}: ${next.title} →</a>` : nothing}
          ${begun ? html`<span class="small">${lessons.filter(finished).length} of ${lessons.length} lessons finished · <a href="/report">Lab report</a></span>` : nothing}
        </p>
      </div>
      <div class="hardware">
        <section class="card" aria-label=${lab.here.replace('t', 'T')}>
          <p class="eyebrow">${lab.here}</p>
          ${local ? this.present(local) : list.missing ? this.absent(list.missing) : html`<h2>A recording stands in for its GPUs</h2>`}
          ${browserNote()}
        </section>
        <section class="card" aria-label="The chosen machine">
          <p class="eyebrow">You will work on</p>
          <h2>${selected.machine.name}</h2>
          ${selected.machine.summary ? html`<p class="small">${selected.machine.summary}</p>` : nothing}
          <machine-map .machine=${selected.machine}></machine-map>
          <p class="small"><a href="/machine">Explore its parts and routes</a></p>
        </section>
      </div>
      <div class="course">
        ${modules.map(
          ({ id, title, summary, lessons }) =>
            html`<section>
              <h2>${title}</h2>
              <p class="small">
                ${summary}
                ${id === 'clinic' ? html`Then try a <a href="/mystery">mystery machine</a>.` : nothing}
              </p>
              <ol>
                ${lessons.map(lessonLink)}
              </ol>
            </section>`,
        )}
      </div>
    </div>`;
  }
}
