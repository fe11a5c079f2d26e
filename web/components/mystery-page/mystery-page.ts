import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { MysteryPage as Mystery } from '../../../labs/api';
import type { Attempt } from '../../../labs/lesson/work';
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
import { count } from '../../../labs/basics/words';
import { onSubmit } from '../../ui/events';
import { describeParams } from '../../../labs/definition/describe-params';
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

function replyView({ verdict, reply }: Attempt) {
  return html`<div class="notice reply ${verdict}" tabindex="-1">
    <p class="eyebrow">${VERDICTS[verdict]}</p>
    <p>${reply}</p>
  </div>`;
}

function probeView(result: Result, isNewest: boolean) {
  const { title, controls } = lab.experiment(result.experiment);
  return html`<details class="card" .open=${isNewest}>
    <summary><b>${title}</b> <span class="small">${describeParams(controls, result.params)}</span></summary>
    <result-view .result=${result} explained></result-view>
  </details>`;
}

function probeCountView({ probes, probeCount }: Mystery) {
  const cut = probeCount > probes.length ? ` The latest ${probes.length} are below.` : '';
  return html`<p class="small">${count(probeCount, 'probe')} so far.${cut}</p>`;
}

/** A machine with one hidden fault. The page knows only how it was meant to be built. */
@customElement('mystery-page')
export class MysteryPage extends LabElement {
  @property() seed = '';
  /** The mystery as the server last gave it, after a probe or an answer. */
  @state() private latest?: Mystery;
  @state() private live?: ServerRun;
  @state() private cause = '';
  @state() private suspect = '';

  private readonly opened = new Task(this, {
    args: () => [this.seed] as const,
    task: ([seed], { signal }) => api<Mystery>('GET', `/mysteries/${seed}`, undefined, signal),
    onComplete: (mystery) => this.resume(mystery),
  });

  /** Goes on from where the learner was: their last verdict, and any probe that is still under way. */
  private resume({ attempts, activeProbe }: Mystery): void {
    const response = attempts.at(-1)?.response;
    const [cause = '', suspect = ''] = typeof response === 'string' ? response.split(' ') : [];
    this.cause = cause;
    this.suspect = suspect;
    if (activeProbe) void this.act(() => this.follow(new ServerRun(activeProbe)));
  }

  private probeOrCancel(request: RunRequest): void {
    if (this.live) this.live.cancel().catch(this.showProblem);
    else void this.act(async () => this.follow(await ServerRun.start(request)));
  }

  private async follow(live: ServerRun): Promise<void> {
    this.live = live;
    try {
      await live.result;
      this.latest = await api<Mystery>('GET', `/mysteries/${this.seed}`);
    } finally {
      this.live = undefined;
    }
  }

  private async sendVerdict(): Promise<void> {
    const { cause, suspect: part } = this;
    if (!cause || !part) throw new Error('Pick a part on the map and a cause first.');
    this.latest = await api<Mystery>('POST', `/mysteries/${this.seed}/verdict`, { cause, part });
  }

  private async reveal(): Promise<void> {
    this.latest = await api<Mystery>('POST', `/mysteries/${this.seed}/reveal`);
  }

  /** The solution once it is known, and until then what the learner has picked. */
  private shownVerdict(last?: Attempt): { cause: string; part: string } {
    if (!last?.solution) return { cause: this.cause, part: this.suspect };
    const [cause = this.cause, part = this.suspect] = (last.solution as string).split(' ');
    return { cause, part };
  }

  private causeOption(id: string, text: string, checked: boolean) {
    return html`<label class="option"
      ><input type="radio" name="cause" .checked=${checked} @change=${() => (this.cause = id)} />
      ${text}</label
    >`;
  }

  private verdictButtons(last?: Attempt) {
    if (last?.solution) return html`<a class="button primary" href="/mystery">Another machine →</a>`;
    const reveal = () => this.act(() => this.reveal(), '.reply');
    return html`<button class="button primary">Check</button>
      ${last ? html`<button type="button" class="button quiet" @click=${reveal}>Show the answer</button>` : nothing}`;
  }

  private verdictForm({ machine, causes, attempts }: Mystery) {
    const last = attempts.at(-1);
    const { cause, part } = this.shownVerdict(last);
    const over = Boolean(last?.solution);
    const check = () => this.act(() => this.sendVerdict(), '.reply');
    return html`<form class="card" aria-label="Your verdict" @submit=${onSubmit(check)}>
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
        ${Object.entries(causes).map(([id, text]) => this.causeOption(id, text, id === cause))}
      </fieldset>
      ${last ? replyView(last) : nothing}
      <p class="row">${this.verdictButtons(last)}</p>
    </form>`;
  }

  private mysteryView(mystery: Mystery) {
    const { id, machine, complaint, probes } = mystery;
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
            @press=${({ detail }: CustomEvent<RunRequest>) => this.probeOrCancel(detail)}
          ></run-setup>
          ${this.live ? liveView(this.live) : probeCountView(mystery)}
        </section>
        ${repeat(
          probes,
          (probe) => probe.id,
          ({ result }, index) => probeView(result, index === 0),
        )}
      </div>
      <div class="column">${this.verdictForm(mystery)} ${problemNotice(this.problem)}</div>`;
  }

  override render() {
    return html`<div class="page two-columns">
      ${this.opened.render({ complete: (opened) => this.mysteryView(this.latest ?? opened), error: problemNotice })}
    </div>`;
  }
}
