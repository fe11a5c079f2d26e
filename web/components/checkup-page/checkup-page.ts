import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { MachineInfo } from '../../../labs/run/target';
import { checkupState } from '../../state/checkup';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { fileButton, textOf } from '../../ui/files';
import { onSubmit, valueOf } from '../../ui/events';
import { changePicker } from '../change-picker/change-picker';
import { runButton } from '../run-form/run-form';
import { checkupReport } from './checkup-report';
import { pasteReport } from './paste-report';
import './checkup-page.css';

function simulationNote({ machine, source }: MachineInfo) {
  if (source === 'measured') return nothing;
  const how = source === 'recorded' ? 'replayed or simulated' : 'simulated';
  return `${machine.name} is not this computer, so its results will be ${how}.`;
}

/** The checkup of the chosen machine, or of the pasted output of other tools. */
@customElement('checkup-page')
export class CheckupPage extends LabElement {
  @state() private full = false;
  @state() private changes: string[] = [];

  private checkOrCancel(changes: string[]): void {
    if (checkupState.live) checkupState.live.cancel().catch(this.showProblem);
    else void this.act(() => checkupState.check(lab.selected, changes, this.full), '#verdict');
  }

  private readPaste(file?: File): Promise<void> {
    return this.act(async () => {
      if (file) checkupState.text = await textOf(file);
      await checkupState.read();
    }, '#verdict');
  }

  private readDroppedFile(event: DragEvent): void {
    const file = event.dataTransfer?.files.item(0);
    if (!file) return;
    event.preventDefault();
    void this.readPaste(file);
  }

  private checkForm() {
    const { machine, source } = lab.selected;
    const changes = this.changes.filter((id) => machine.changes?.[id]);
    return html`<form class="card" @submit=${onSubmit(() => this.checkOrCancel(changes))}>
      <h2>Check ${source === 'measured' ? lab.here : 'the chosen machine'}</h2>
      <p class="small">
        Each GPU by itself, and then every path between them, with every word checked. It changes no setting.
        ${simulationNote(lab.selected)}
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
    return html`<form
      class="card"
      @submit=${onSubmit(() => this.readPaste())}
      @dragover=${(event: Event) => event.preventDefault()}
      @drop=${(event: DragEvent) => this.readDroppedFile(event)}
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
      <p class="row">
        <button class="button primary">Read it</button>
        ${fileButton('Open a file', (file) => this.readPaste(file))}
      </p>
    </form>`;
  }

  private report() {
    const { progress, pasted } = checkupState;
    // A paste that was read during a checkup is the later of the two.
    if (pasted) return pasteReport(this, pasted, () => this.act(() => lab.add(pasted.text, 'paste')));
    return progress ? checkupReport(this, progress, checkupState.live) : nothing;
  }

  override render() {
    return html`<div class="page two-columns">
      <header>
        <h1>Checkup</h1>
        <p class="lede">
          What is wrong with a machine, how we know, and what to do. For practice, try a
          <a href="/mystery">mystery machine</a>.
        </p>
      </header>
      <div class="forms">${this.checkForm()} ${this.pasteForm()} ${problemNotice(this.problem)}</div>
      ${this.report()}
    </div>`;
  }
}
