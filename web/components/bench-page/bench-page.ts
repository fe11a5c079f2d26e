import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { RunSummary } from '../../../labs/api';
import { describeSource } from '../../../labs/result/describe';
import type { RunRequest } from '../../../labs/run/request';
import { bench, MOST_COMPARED } from '../../state/bench';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import '../machine-map/run-map';
import { describeParams } from '../param-controls/words';
import '../result-view/result-view';
import { liveView } from '../run-form/run-form';
import '../run-setup/run-setup';
import { comparison, letterOf } from './comparison';
import './bench-page.css';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Any experiment with any parameters, outside any lesson. */
@customElement('bench-page')
export class BenchPage extends LabElement {
  private press({ detail }: CustomEvent<RunRequest>): void {
    if (bench.live) bench.live.cancel().catch(this.complain);
    else void this.act(() => bench.run(detail));
  }

  private output() {
    const results = [...bench.ticked.values()];
    const [first] = results;
    if (bench.live) return liveView(bench.live);
    if (!first)
      return html`<p class="small">Run something, or tick an earlier run. Tick several to compare them.</p>`;

    const { title, controls } = lab.experiment(first.experiment);
    const runs = [...bench.ticked.keys()].join();
    return html`
      <h2>${results.length > 1 ? `${results.length} runs compared` : title}</h2>
      ${
        results.length > 1
          ? comparison(results)
          : html`<p class="small">${describeParams(controls, first.params)}</p>
              ${first.summary ? html`<p>${first.summary}</p>` : nothing}
              <result-view .result=${first}></result-view>`
      }
      <p class="row">
        ${['csv', 'json'].map(
          (format) =>
            html`<a class="button" download href="/api/export?format=${format}&runs=${runs}">
              Save as ${format.toUpperCase()}
            </a>`,
        )}
      </p>
    `;
  }

  private entry(run: RunSummary) {
    const { title, controls } = lab.experiment(run.experiment);
    const place = [...bench.ticked.keys()].indexOf(run.id);
    return html`<li>
      <label>
        <input
          type="checkbox"
          .checked=${live(place >= 0)}
          ?disabled=${place < 0 && bench.ticked.size >= MOST_COMPARED}
          @change=${() => bench.toggle(run.id).catch(this.complain)}
        />
        <b>${place >= 0 && bench.ticked.size > 1 ? `${letterOf(place)}. ` : ''}${title}</b>
        <span class="small">${describeParams(controls, run.params)}</span>
        <span class="small">
          ${when.format(new Date(run.at))},
          ${describeSource(run, lab.here)}${run.status === 'ok' ? '' : html`: <b>${run.status}</b>`}
        </span>
      </label>
    </li>`;
  }

  override render() {
    const [shown] = bench.ticked.size === 1 ? bench.ticked.values() : [];
    const ranOn = shown && lab.machineOf(shown);
    const machine = ranOn ?? lab.selected.machine;
    return html`<div class="page two-columns">
      <header>
        <h1>Bench</h1>
        <p class="lede">Any experiment, with any settings. Every run is kept, to compare or to take away.</p>
      </header>
      <div class="column">
        <section class="card" aria-label="Set up a run">
          <run-setup
            .live=${bench.live}
            @press=${(event: CustomEvent<RunRequest>) => this.press(event)}
          ></run-setup>
          ${problemNotice(this.problem)}
        </section>
        <section class="card" aria-label="Result">${this.output()}</section>
      </div>
      <div class="column">
        <section class="card" aria-label="Map">
          <p class="eyebrow">${machine.name}</p>
          <run-map .machine=${machine} .result=${ranOn && shown}></run-map>
        </section>
        <section class="card" aria-labelledby="history">
          <h2 id="history">Your runs</h2>
          ${
            bench.history.length > 0
              ? html`<p class="small">Tick up to ${MOST_COMPARED} to compare them.</p>
                  <ol>
                    ${bench.history.map((run) => this.entry(run))}
                  </ol>`
              : html`<p class="small">None yet. Runs from lessons appear here too.</p>`
          }
        </section>
      </div>
    </div>`;
  }
}
