import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { RunSummary } from '../../../labs/api';
import { describeSource } from '../../../labs/result/describe';
import { PROGRAM } from '../../../labs/result/program';
import type { Result } from '../../../labs/result/result';
import { mysterySeed } from '../../../labs/run/mystery-id';
import type { RunRequest } from '../../../labs/run/request';
import { bench, isProbe, MAX_COMPARED } from '../../state/bench';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { describeParams } from '../../../labs/definition/describe-params';
import '../result-view/result-view';
import { liveView } from '../run-form/run-form';
import '../run-setup/run-setup';
import './bench-map';
import { comparison, letterOf } from './comparison';
import './bench-page.css';

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function mysteryNote(result: Result) {
  if (!isProbe(result)) return nothing;
  return html`<p class="small">
    This is a probe of <a href="/mystery/${mysterySeed(result.machine)}">a mystery</a>. The lab shows its own
    findings only once that is solved.
  </p>`;
}

function singleResult(result: Result) {
  const { title, controls } = lab.experiment(result.experiment);
  return html`<h2>${title}</h2>
    <p class="small">${describeParams(controls, result.params)}</p>
    ${result.summary ? html`<p>${result.summary}</p>` : nothing} ${mysteryNote(result)}
    <result-view .result=${result}></result-view>`;
}

function comparedResults(results: Result[]) {
  return html`<h2>${results.length} runs compared</h2>
    ${comparison(results)}`;
}

/** A program has no figures to compare, so it opens where it was written. */
function programEntry(run: RunSummary) {
  return html`<li class="program">
    <a href="/code?run=${run.id}"><b>${run.params.file}</b></a>
    ${whenAndWhere(run)}
  </li>`;
}

function whenAndWhere(run: RunSummary) {
  const trouble = run.status === 'ok' ? '' : html`: <b>${run.status}</b>`;
  return html`<span class="small">
    ${DATE_AND_TIME.format(new Date(run.at))}, ${describeSource(run, lab.here)}${trouble}
  </span>`;
}

function exportLink(format: 'csv' | 'json') {
  const runs = [...bench.ticked.keys()].join();
  return html`<a class="button" download href="/api/export?format=${format}&runs=${runs}">
    Save as ${format.toUpperCase()}
  </a>`;
}

function output() {
  if (bench.live) return liveView(bench.live);
  const results = [...bench.ticked.values()];
  const [first] = results;
  if (!first)
    return html`<p class="small">Run something, or tick an earlier run. Tick several to compare them.</p>`;
  return html`${results.length > 1 ? comparedResults(results) : singleResult(first)}
    <p class="row">${exportLink('csv')}${exportLink('json')}</p>`;
}

/** Any experiment with any parameters, outside any lesson. */
@customElement('bench-page')
export class BenchPage extends LabElement {
  private runOrCancel(request: RunRequest): void {
    if (bench.live) bench.live.cancel().catch(this.showProblem);
    else void this.act(() => bench.run(request));
  }

  private historyEntry(run: RunSummary) {
    if (run.experiment === PROGRAM) return programEntry(run);
    const { title, controls } = lab.experiment(run.experiment);
    const index = [...bench.ticked.keys()].indexOf(run.id);
    const ticked = index >= 0;
    const letter = ticked && bench.ticked.size > 1 ? `${letterOf(index)}. ` : '';
    return html`<li>
      <label>
        <input
          type="checkbox"
          .checked=${live(ticked)}
          ?disabled=${!ticked && bench.ticked.size >= MAX_COMPARED}
          @change=${() => bench.toggle(run.id).catch(this.showProblem)}
        />
        <b>${letter}${title}</b>
        <span class="small">${describeParams(controls, run.params)}</span>
        ${whenAndWhere(run)}
      </label>
    </li>`;
  }

  private history() {
    if (bench.history.length === 0)
      return html`<p class="small">None yet. Runs from lessons appear here too.</p>`;
    return html`<p class="small">Tick up to ${MAX_COMPARED} to compare them.</p>
      <ol>
        ${bench.history.map((run) => this.historyEntry(run))}
      </ol>`;
  }

  override render() {
    return html`<div class="page two-columns">
      <header>
        <h1>Bench</h1>
        <p class="lede">Any experiment, with any settings. Every run is kept, to compare or to take away.</p>
      </header>
      <div class="column">
        <section class="card" aria-label="Set up a run">
          <run-setup
            .live=${bench.live}
            @press=${({ detail }: CustomEvent<RunRequest>) => this.runOrCancel(detail)}
          ></run-setup>
          ${problemNotice(this.problem)}
        </section>
        <section class="card" aria-label="Result">${output()}</section>
      </div>
      <div class="column">
        <section class="card" aria-label="Map">
          <bench-map .results=${[...bench.ticked.values()]}></bench-map>
        </section>
        <section class="card" aria-labelledby="history">
          <h2 id="history">Your runs</h2>
          ${this.history()}
        </section>
      </div>
    </div>`;
  }
}
