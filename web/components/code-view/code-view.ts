import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Listing } from '../../../labs/api';
import { unique } from '../../../labs/basics/lists';
import type { Result } from '../../../labs/result/result';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { trustedHtml } from '../../ui/markup';
import { valueOf } from '../../ui/events';
import { callLog } from './call-log';
import { mechanismOf, type Mechanism } from './mechanisms';
import './code-view.css';

/** The views that are not a file of the lab's own source. */
const PROGRAM = 'program';
const LOG = 'log';

function listingView(listing: Listing) {
  return html`<p class="small">${listing.path}</p>
    ${trustedHtml(listing.html)}`;
}

/** How many slices of one GPU a run used as its devices, if it did. */
function slicesOf({ curve, params, facts }: Result): number | undefined {
  if (curve) return curve.noun === 'slices' ? curve.points.at(-1)?.devices : undefined;
  const { gpus, slices } = params as { gpus?: number[]; slices?: number };
  if (gpus?.length !== 1 || !slices) return undefined;
  return facts.devices?.value ?? slices;
}

function settingsOf(result: Result): string[][] {
  const slices = slicesOf(result);
  return [
    ['machine', result.machine],
    ...(result.changes ?? []).map((change) => ['change', change]),
    ...(slices ? [['slices', `${slices}`]] : []),
  ];
}

function programView(result: Result, { example, leftOut }: Mechanism, listing: Listing) {
  // A mystery machine, a paper's, or one that has been removed, cannot be chosen.
  const isListed = lab.list.machines.some(({ id }) => id === result.machine);
  const query = new URLSearchParams([['example', example], ...(isListed ? settingsOf(result) : [])]);
  return html`<p class="small">
      This short program shows the same mechanism. It is not the code that made this measurement, and it has
      its own sizes and choice of GPUs, so its figures will differ. ${leftOut}
    </p>
    <p class="row">
      <a class="button" href="/code?${query}">Open in the playground</a>
      ${isListed ? nothing : html`<span class="small">It cannot run on this run’s machine there.</span>`}
    </p>
    ${trustedHtml(listing.html)}`;
}

/** A program that shows a run's mechanism, the log of its calls, and the real source of its kernels and experiment. */
@customElement('code-view')
export class CodeView extends LabElement {
  @property({ attribute: false }) result!: Result;
  @state() private chosen?: string;

  private readonly listing = new Task(this, {
    args: () => [this.file] as const,
    task: ([file], { signal }) =>
      file ? api<Listing & { uses: Listing[] }>('GET', `/code/${file}`, undefined, signal) : undefined,
  });

  /** `PROGRAM`, `LOG`, or the name of a source file. */
  private get view(): string {
    const { result } = this;
    if (result.adapter) return `${result.experiment}.ts`;
    return this.chosen ?? (mechanismOf(result) ? PROGRAM : LOG);
  }

  private get mechanism(): Mechanism | undefined {
    return this.view === PROGRAM ? mechanismOf(this.result) : undefined;
  }

  private get file(): string | undefined {
    // A kernel's file may have the same name as an example.
    if (this.mechanism) return `example-${this.mechanism.example}.cu`;
    return this.view === LOG ? undefined : this.view;
  }

  private content(listing?: Listing & { uses: Listing[] }) {
    const { result, mechanism } = this;
    if (!listing) return callLog(result);
    return mechanism ? programView(result, mechanism, listing) : [listing, ...listing.uses].map(listingView);
  }

  override render() {
    const { steps, experiment } = this.result;
    const kernels = unique(steps.flatMap(({ kernelModules }) => kernelModules)).map((name) => `${name}.cu`);
    const option = (view: string, label: string) =>
      html`<option value=${view} .selected=${view === this.view}>${label}</option>`;
    return html`
      <select
        ?hidden=${Boolean(this.result.adapter)}
        aria-label="Which code to show"
        @change=${(event: Event) => (this.chosen = valueOf(event))}
      >
        ${mechanismOf(this.result) ? option(PROGRAM, 'A program that shows it') : nothing}
        ${option(LOG, 'Log of this run’s CUDA calls')}
        ${kernels.map((file) => option(file, `Kernel source: ${file}`))}
        ${option(`${experiment}.ts`, `The experiment: ${experiment}.ts`)}
      </select>
      ${this.listing.render({
        pending: () => nothing,
        complete: (listing) => this.content(listing),
        error: problemNotice,
      })}
    `;
  }
}
