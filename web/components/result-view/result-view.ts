import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { unique } from '../../../labs/basics/lists';
import { formatQuantity } from '../../../labs/basics/units';
import { chartedOf } from '../../../labs/result/describe';
import { flowsOf } from '../../../labs/result/flows';
import type { Result } from '../../../labs/result/result';
import { lab } from '../../state/lab';
import '../code-view/code-view';
import '../curve-chart/curve-chart';
import { LabElement } from '../../ui/element';
import { sourceBadge } from '../../ui/source-badge';
import { onDemand } from '../../ui/on-demand';
import '../page-history/page-history';
import { drawnAt, verdictOn, type Guess } from '../result-chart/guess';
import '../result-chart/result-chart';
import '../sensor-chart/sensor-chart';
import '../stream-timeline/stream-timeline';
import { STATUS_TEXT } from './status-text';
import { numbers, wrongWords } from './tables';
import { tableView } from '../table-view/table-view';
import './result-view.css';

const PANELS = {
  traffic: 'Watch the traffic',
  pages: 'Watch the pages',
  numbers: 'Show the numbers',
  code: 'Show the code',
  sensors: 'Show the sensors',
};

/** Where the lesson explains the trouble itself, the general advice would only mislead. */
function trouble({ status, reason, adapter }: Result, explained: boolean) {
  if (status === 'ok') return nothing;
  const { title, meaning } = STATUS_TEXT[status];
  return html`<div class="notice ${meaning ? 'fault' : ''}">
    <p><strong>${title}</strong> ${reason}</p>
    ${meaning && !explained && !adapter ? html`<p>${meaning}</p>` : nothing}
  </div>`;
}

function findings({ findings, reason }: Result) {
  const lead = { info: 'Note.', warning: 'Warning.', fault: 'Fault.' };
  return findings
    .filter(({ message }) => message !== reason)
    .map(
      ({ severity, message }) =>
        html`<div class="notice ${severity}">
          <p><strong>${lead[severity]}</strong> ${message}</p>
        </div>`,
    );
}

function skips({ skipped = [], source }: Result) {
  return unique(skipped.map(({ reason }) => reason)).map((reason) => {
    const titles = skipped.filter((entry) => entry.reason === reason).map(({ title }) => title);
    return html`<div class="notice">
      <p>
        <strong>Skipped${source === 'recorded' ? ' when it was recorded' : ''}: ${titles.join('; ')}.</strong>
        ${reason}
      </p>
    </div>`;
  });
}

/** A finished run: its source, its chart, and what lies behind them. */
@customElement('result-view')
export class ResultView extends LabElement {
  @property({ attribute: false }) result!: Result;
  @property({ attribute: false }) guess?: Guess;
  @property({ type: Boolean }) explained = false;
  /** The learner is to draw the conclusions. */
  @property({ type: Boolean }) withoutFindings = false;
  @state() private panel?: string;

  private comparison() {
    const { guess, result } = this;
    const actual = guess && result.facts[guess.fact];
    if (!guess || !actual) return nothing;
    // On a smaller machine the curve ends before the guess does.
    const devices = result.curve?.points.at(-1)?.devices;
    const early = guess.curve && devices !== guess.curve.at(-1)?.devices;
    const value = early ? drawnAt(guess.curve ?? [], devices ?? 1) : guess.value;
    if (value === undefined) return nothing;
    return html`<p class="comparison">
      <span class="guess"
        >◆ You guessed <b>${formatQuantity({ ...guess, value })}</b>${early ? ` at ${devices}` : ''}.</span
      >
      The result is <b>${formatQuantity(actual)}</b>. ${verdictOn(value, actual.value)}
    </p>`;
  }

  override render() {
    const { result } = this;
    // Sensors that have something to say are open from the start, unless the learner is to find that out.
    const telling = !this.withoutFindings && result.findings.some(({ code }) => code === 'clock-throttled');
    const panel = this.panel ?? (telling ? 'sensors' : '');
    const { measurements, timelines, pages, tables = [], source } = result;
    const rows = chartedOf(result);
    if (measurements.length === 0) return trouble(result, this.explained);
    const about = measurements[result.facts[this.guess?.fact ?? '']?.measurement ?? -1];
    const guess = this.guess && {
      ...this.guess,
      row: about && rows.includes(about) ? rows.indexOf(about) : undefined,
    };
    const machine = lab.machineOf(result);
    const offered: Record<string, boolean> = {
      sensors: Boolean(result.sensors),
      pages: Boolean(pages),
      traffic: Boolean(machine) && flowsOf(result).length > 0,
    };
    const allowed = result.adapter && result.facts.size;
    const substituted = source === 'simulated' && lab.machine(result.machine)?.source === 'recorded';
    return html`
      <p class="row">
        ${sourceBadge(result)}
        ${result.status === 'ok' && measurements.some(({ unit }) => unit) ? html`<span class="small">✓ Data checked</span>` : nothing}
      </p>
      ${lab.machine(result.machine)?.machine.assumed ? html`<p class="small">This machine was pieced together from a paste, with <a href="/machine">assumed values</a>.</p>` : nothing}
      ${allowed && allowed.value < Number(result.params.size) ? html`<p class="small">On this adapter the size was cut to ${formatQuantity(allowed)}.</p>` : nothing}
      ${result.sharedBy ? html`<p class="small">Shared: one run served ${result.sharedBy} of you.</p>` : nothing}
      ${substituted ? html`<p class="small">The recording has no such run, so its machine was simulated.</p>` : nothing}
      ${trouble(result, this.explained)} ${this.comparison()}
      ${rows.length > 0 ? html`<result-chart .rows=${rows} .guess=${guess}></result-chart>` : nothing}
      ${result.curve ? html`<curve-chart .curve=${result.curve} .guess=${guess?.curve ?? []}></curve-chart>` : nothing}
      ${tables.map(tableView)} ${wrongWords(result)}
      ${timelines ? html`<stream-timeline .timelines=${timelines}></stream-timeline>` : nothing}
      ${pages ? html`<page-history .histories=${pages} .measured=${source !== 'simulated'}></page-history>` : nothing}
      ${skips(result)} ${this.withoutFindings ? nothing : findings(result)}
      <p class="row panels">
        ${Object.entries(PANELS)
          .filter(([name]) => offered[name] ?? true)
          .map(
            ([name, label]) =>
              html`<button
                class="button quiet"
                aria-expanded=${panel === name}
                @click=${() => (this.panel = panel === name ? '' : name)}
              >
                ${label}
              </button>`,
          )}
      </p>
      ${panel === 'traffic' && offered.traffic ? onDemand('traffic-film', () => import('../film/traffic-film'), html`<traffic-film .result=${result} .machine=${machine}></traffic-film>`) : nothing}
      ${panel === 'pages' && pages ? onDemand('page-film', () => import('../film/page-film'), html`<page-film .histories=${pages}></page-film>`) : nothing}
      ${panel === 'numbers' ? numbers(result) : nothing}
      ${panel === 'sensors' && result.sensors ? html`<sensor-chart .readings=${result.sensors} .machine=${machine}></sensor-chart>` : nothing}
      ${panel === 'code' ? html`<code-view .result=${result}></code-view>` : nothing}
    `;
  }
}
