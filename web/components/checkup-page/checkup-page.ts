import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Checkup } from '../../../labs/diagnosis/checkup';
import { figuresOf } from '../../../labs/diagnosis/checkup-results';
import { headline, reportSections } from '../../../labs/diagnosis/report';
import { asHtml, asMarkdown } from '../../../labs/diagnosis/write-report';
import type { Imported } from '../../../labs/import/imported';
import type { Machine } from '../../../labs/machine/schema';
import type { Source } from '../../../labs/result/result';
import { checkupState, type CheckupProgress } from '../../state/checkup';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { download, fileButton, textOf } from '../../ui/files';
import { standaloneSvg } from '../machine-map/export';
import '../machine-map/machine-map';
import { assumptions } from '../machine-map/assumptions';
import { onSubmit, valueOf } from '../../ui/events';
import { sourceBadge } from '../../ui/source-badge';
import { changePicker } from '../change-picker/change-picker';
import { tableView } from '../table-view/table-view';
import { runButton } from '../run-form/run-form';
import { findingView } from './findings';
import { figureTable, gpuTable, jobTable, testTable } from './tables';
import './checkup-page.css';

const MOST_FIGURES = 200;

/** The doctor, for the chosen machine or for the pasted output of other tools. */
@customElement('checkup-page')
export class CheckupPage extends LabElement {
  @state() private full = false;
  @state() private changes: string[] = [];

  private checkForm() {
    const { machine, source } = lab.selected;
    const changes = this.changes.filter((id) => machine.changes?.[id]);
    const press = () =>
      checkupState.live
        ? checkupState.live.cancel().catch(this.complain)
        : this.act(() => checkupState.check(lab.selected, changes, this.full), '#verdict');
    return html`<form class="card" @submit=${onSubmit(press)}>
      <h2>Check ${source === 'measured' ? lab.here : 'the chosen machine'}</h2>
      <p class="small">
        Each GPU by itself, and then every path between them, with every word checked. It changes no setting.
        ${source === 'measured' ? nothing : `${machine.name} is not this computer, so its results will be ${source === 'recorded' ? 'replayed or simulated' : 'simulated'}.`}
      </p>
      <label
        ><input type="checkbox" .checked=${this.full} @change=${() => (this.full = !this.full)} /> Also run
        nine real jobs</label
      >
      ${changePicker(machine, changes, (picked) => (this.changes = picked))}
      <p>${runButton(checkupState.live, 'Start the checkup', true)}</p>
    </form>`;
  }

  private pasteForm() {
    const read = (file?: File) =>
      this.act(async () => {
        if (file) checkupState.text = await textOf(file);
        await checkupState.read();
      }, '#verdict');
    const drop = (event: DragEvent) => {
      const file = event.dataTransfer?.files.item(0);
      if (!file) return;
      event.preventDefault();
      void read(file);
    };
    return html`<form
      class="card"
      @submit=${onSubmit(read)}
      @dragover=${(event: Event) => event.preventDefault()}
      @drop=${drop}
    >
      <h2><label for="paste">Or paste another tool’s output</label></h2>
      <p class="small">
        <code>nvidia-smi topo -m</code>, <code>lspci -tv</code> or <code>-vv</code>, p2pBandwidthLatencyTest,
        simpleP2P, nvbandwidth, nccl-tests or NCCL’s topology file. Several from one machine are merged.
      </p>
      <textarea
        id="paste"
        rows="5"
        wrap="off"
        spellcheck="false"
        required
        placeholder="Paste text, or drop a file"
        .value=${live(checkupState.text)}
        @input=${(event: Event) => (checkupState.text = valueOf(event))}
      ></textarea>
      <p class="row"><button class="button primary">Read it</button> ${fileButton('Open a file', read)}</p>
    </form>`;
  }

  private exports(machine: Machine, source: Source, checkup: Checkup) {
    const sections = () => {
      const drawing = this.querySelector<SVGSVGElement>('machine-map svg');
      return reportSections(
        machine,
        source,
        checkup,
        drawing ? standaloneSvg(drawing, 'Map of the machine') : undefined,
      );
    };
    return html`<p class="row">
        <button
          class="button"
          @click=${() => download('checkup.md', 'text/markdown', asMarkdown(sections()))}
        >
          Save as Markdown
        </button>
        <button class="button" @click=${() => download('checkup.html', 'text/html', asHtml(sections()))}>
          Save as HTML
        </button>
      </p>
      <p class="small">Both name the hardware, and no host, user, path or serial number.</p>`;
  }

  private map(machine: Machine, { findings }: Pick<Checkup, 'findings'> = { findings: [] }) {
    const marked = findings.flatMap(({ severity, parts = [] }) => (severity === 'info' ? [] : parts));
    return html`<machine-map .machine=${machine} .suspects=${marked}></machine-map> ${assumptions(machine)}`;
  }

  private roundView(round: CheckupProgress) {
    const { machine, checkup } = round;
    const [first] = checkup?.results ?? [];
    const stopped = checkup?.results.some(({ status }) => status === 'cancelled');
    const figures = figuresOf(checkup?.results ?? []);
    const unrun = round.tests.filter(
      ({ result }) => result?.status === 'unsupported' || result?.status === 'failed',
    );
    return html`<div class="column">
        <section class="card" aria-labelledby="verdict">
          <h2 id="verdict" tabindex="-1">
            ${!checkup ? (checkupState.live ? 'Checking…' : 'Not finished') : stopped ? 'Stopped before the end' : headline(checkup.findings)}
          </h2>
          ${first ? html`<p class="row">${sourceBadge(first)}</p>` : nothing}
          ${checkupState.live ? html`<p class="activity small">${checkupState.live.activity}…</p>` : nothing}
          ${unrun.map(
            ({ title, result }) =>
              html`<div class="notice">
                <p><strong>Not run: ${title}.</strong> ${result?.reason}</p>
              </div>`,
          )}
          ${checkup && first ? this.exports(machine, first.source, checkup) : nothing}
        </section>
        ${checkup?.findings.map(findingView)}
        <section class="card" aria-label="Tests">
          ${checkup?.jobs ? tableView(jobTable(checkup.jobs)) : nothing} ${tableView(testTable(round))}
        </section>
      </div>
      <div class="column">
        <section class="card" aria-label="Map and figures">
          ${this.map(machine, checkup)}
          ${figures.length > 0 ? tableView(figureTable('Each GPU by itself', figures)) : nothing}
        </section>
      </div>`;
  }

  private pasteView(text: string, imported: Imported) {
    const { formats, gpus, measurements, findings, machine } = imported;
    const more =
      measurements.length > MOST_FIGURES ? `, the first ${MOST_FIGURES} of ${measurements.length}` : '';
    const use = () => this.act(() => lab.add(text, 'paste'));
    const chosen =
      machine &&
      JSON.stringify(lab.selected.machine.gpus) === JSON.stringify(machine.gpus) &&
      lab.selected.source === 'imported';
    return html`<div class="column">
        <section class="card" aria-labelledby="verdict">
          <h2 id="verdict" tabindex="-1">${headline(findings)}</h2>
          <p class="row"><span class="badge imported">imported from ${formats.join(', ')}</span></p>
          ${gpus.length > 0 ? tableView(gpuTable(imported)) : nothing}
          ${
            measurements.length > 0
              ? html`<details>
                  <summary>The figures in the text</summary>
                  ${tableView(figureTable(`As the other tools gave them${more}`, measurements.slice(0, MOST_FIGURES)))}
                </details>`
              : nothing
          }
          ${machine ? this.exports(machine, 'imported', { findings, results: [] }) : nothing}
        </section>
        ${findings.map(findingView)}
      </div>
      ${
        machine
          ? html`<div class="column">
              <section class="card" aria-label="Map">
                ${this.map(machine, imported)}
                ${
                  chosen
                    ? html`<p role="status">
                        Runs in lessons and at the Bench are now simulated on this machine.
                      </p>`
                    : html`<p><button class="button" @click=${use}>Use it for simulated runs</button></p>`
                }
              </section>
            </div>`
          : nothing
      }`;
  }

  override render() {
    const { progress: round, pasted } = checkupState;
    return html`<div class="page two-columns">
      <header>
        <h1>Checkup</h1>
        <p class="lede">
          What is wrong with a machine, how we know, and what to do. For practice, try a
          <a href="/mystery">mystery machine</a>.
        </p>
      </header>
      <div class="ways">${this.checkForm()} ${this.pasteForm()} ${problemNotice(this.problem)}</div>
      ${round ? this.roundView(round) : pasted && this.pasteView(pasted.text, pasted.imported)}
    </div>`;
  }
}
