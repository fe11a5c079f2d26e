import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Listing } from '../../../labs/api';
import { unique } from '../../../labs/basics/lists';
import type { Result, RunStep } from '../../../labs/result/result';
import { api } from '../../state/api';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { trustedHtml } from '../../ui/markup';
import { valueOf } from '../../ui/events';
import './code-view.css';

/** The function's name, its arguments, and a comment at the end of the line. */
const CALL = /^(\w+(?=[(<]))?(.*?)(\/\/.*)?$/;

function callView({ text, times }: RunStep['calls'][number]) {
  const [, name = '', rest = '', comment = ''] = CALL.exec(text) ?? [];
  // prettier-ignore
  return html`<span class="call"><b>${name}</b>${rest}<i>${comment}${times > 1 ? `  // ${times} times` : ''}</i></span>`;
}

function listingView(listing: Listing) {
  return html`<p class="small">${listing.path}</p>
    ${trustedHtml(listing.html)}`;
}

/** The CUDA calls that a run made, and the real source of its kernels and its experiment. */
@customElement('code-view')
export class CodeView extends LabElement {
  @property({ attribute: false }) result!: Result;
  /** The source file that is shown, or none for the CUDA calls. */
  @state() private file = '';

  private readonly listing = new Task(this, {
    args: () => [this.result.adapter ? `${this.result.experiment}.ts` : this.file] as const,
    task: ([file], { signal }) =>
      file ? api<Listing & { uses: Listing[] }>('GET', `/code/${file}`, undefined, signal) : undefined,
  });

  private calls() {
    const { steps, source } = this.result;
    if (steps.length === 0)
      return html`<p class="small">The run was ended before it could report its calls.</p>`;
    return html`
      <p class="small">
        The calls that this run made${source === 'simulated' ? ' to the simulator' : ''}, in the runtime API’s
        spelling.
      </p>
      ${steps.map(
        ({ title, calls }, index) =>
          html`<details ?open=${index < 2}>
            <summary>${title}</summary>
            <pre tabindex="0"><code>${calls.map(callView)}</code></pre>
          </details>`,
      )}
    `;
  }

  override render() {
    const { steps, experiment } = this.result;
    const kernels = unique(steps.flatMap(({ kernelModules }) => kernelModules)).map((name) => `${name}.cu`);
    const option = (file: string, label: string) =>
      html`<option value=${file} .selected=${file === this.file}>${label}</option>`;
    return html`
      <select
        ?hidden=${Boolean(this.result.adapter)}
        aria-label="Which code to show"
        @change=${(event: Event) => (this.file = valueOf(event))}
      >
        ${option('', 'CUDA calls')} ${kernels.map((file) => option(file, `Kernel source: ${file}`))}
        ${option(`${experiment}.ts`, `The experiment: ${experiment}.ts`)}
      </select>
      ${this.listing.render({
        pending: () => nothing,
        complete: (listing) => (listing ? [listing, ...listing.uses].map(listingView) : this.calls()),
        error: problemNotice,
      })}
    `;
  }
}
