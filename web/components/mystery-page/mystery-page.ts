import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { MysteryPage as Mystery } from '../../../labs/api';
import { describeGpus } from '../../../labs/machine/describe';
import { Topology } from '../../../labs/machine/topology';
import type { Result } from '../../../labs/result/result';
import type { RunRequest } from '../../../labs/run/request';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { ServerRun } from '../../state/server-run';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import '../machine-map/machine-map';
import { count } from '../../ui/words';
import { onSubmit } from '../../ui/events';
import { describeParams } from '../param-controls/words';
import { VERDICTS } from '../question-card/verdicts';
import '../result-view/result-view';
import { liveView } from '../run-form/run-form';
import '../run-setup/run-setup';
import './mystery-page.css';

const PROBES = [
  'health',
  'link-state',
  'host-copy',
  'shared-uplink',
  'peer-access',
  'peer-verify',
  'peer-matrix',
];

/** A machine with one hidden fault. The page knows only how it was meant to be built. */
@customElement('mystery-page')
export class MysteryPage extends LabElement {
  @property() seed = '';
  @state() private answered?: Mystery;
  @state() private live?: ServerRun;
  @state() private results: Result[] = [];
  @state() private cause = '';
  @state() private suspect = '';

  private readonly opened = new Task(this, {
    args: () => [this.seed] as const,
    task: ([seed], { signal }) => api<Mystery>('GET', `/mysteries/${seed}`, undefined, signal),
  });

  private press(request: RunRequest): void {
    if (this.live) return void this.live.cancel().catch(this.complain);
    void this.act(async () => {
      this.live = await ServerRun.start(request);
      this.results = [await this.live.result.finally(() => (this.live = undefined)), ...this.results];
    });
  }

  private send(what: 'verdict' | 'reveal'): Promise<void> {
    const { cause, suspect: part } = this;
    return this.act(async () => {
      if (what === 'verdict' && !(cause && part))
        throw new Error('Pick a part on the map and a cause first.');
      this.answered = await api<Mystery>(
        'POST',
        `/mysteries/${this.seed}/${what}`,
        what === 'verdict' ? { cause, part } : undefined,
      );
    }, '.reply');
  }

  private verdict({ machine, causes, attempts }: Mystery) {
    const last = attempts.at(-1);
    const [cause = this.cause, part = this.suspect] = last?.solution
      ? (last.solution as string).split(' ')
      : [];
    const over = Boolean(last?.solution);
    return html`<form class="card" aria-label="Your verdict" @submit=${onSubmit(() => this.send('verdict'))}>
      <h2>Where is the fault?</h2>
      <machine-map
        .machine=${machine}
        .pickable=${over ? undefined : 'parts'}
        .picked=${[part]}
        @pick=${({ detail }: CustomEvent<string>) => (this.suspect = detail)}
      ></machine-map>
      <p class="small">
        This is how it was meant to be built.
        ${part ? html`Picked: <b>${new Topology(machine).part(part).name}</b>.` : 'Pick a GPU or a switch.'}
      </p>
      <fieldset ?disabled=${over}>
        <legend><h2>And what is it?</h2></legend>
        ${Object.entries(causes).map(
          ([id, text]) =>
            html`<label class="option"
              ><input type="radio" name="cause" .checked=${id === cause} @change=${() => (this.cause = id)} />
              ${text}</label
            >`,
        )}
      </fieldset>
      ${
        last
          ? html`<div class="notice reply ${last.verdict}" tabindex="-1">
              <p class="eyebrow">${VERDICTS[last.verdict]}</p>
              <p>${last.reply}</p>
            </div>`
          : nothing
      }
      <p class="row">
        ${
          over
            ? html`<a class="button primary" href="/mystery">Another machine →</a>`
            : html`<button class="button primary">Check</button>
                ${last ? html`<button type="button" class="button quiet" @click=${() => this.send('reveal')}>Show the answer</button>` : nothing}`
        }
      </p>
    </form>`;
  }

  private evidence(result: Result, index: number) {
    const { title, controls } = lab.experiment(result.experiment);
    return html`<details class="card" .open=${index === 0}>
      <summary><b>${title}</b> <span class="small">${describeParams(controls, result.params)}</span></summary>
      <result-view .result=${result} explained withoutFindings></result-view>
    </details>`;
  }

  private mystery(mystery: Mystery) {
    const { id, machine, complaint } = mystery;
    return html`<header>
        <p class="eyebrow">Simulated · ${describeGpus(machine)}</p>
        <h1>${machine.name}</h1>
        <p class="lede">${complaint} Exactly one thing is wrong. Find it in as few probes as you can.</p>
      </header>
      <div class="column">
        <section class="card" aria-label="Probe it">
          <run-setup
            experimentId="health"
            .only=${PROBES}
            .target=${{ id, machine, source: 'simulated' as const }}
            .live=${this.live}
            @press=${({ detail }: CustomEvent<RunRequest>) => this.press(detail)}
          ></run-setup>
          ${this.live ? liveView(this.live) : html`<p class="small">${count(this.results.length, 'probe')} so far.</p>`}
        </section>
        ${this.results.map((result, index) => this.evidence(result, index))}
      </div>
      <div class="column">${this.verdict(mystery)} ${problemNotice(this.problem)}</div>`;
  }

  override render() {
    return html`<div class="page two-columns">
      ${this.opened.render({ complete: (opened) => this.mystery(this.answered ?? opened), error: problemNotice })}
    </div>`;
  }
}
