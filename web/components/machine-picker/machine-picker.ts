import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Source } from '../../../labs/result/result';
import { machineLabel } from '../../../labs/run/machine-label';
import type { MachineInfo } from '../../../labs/run/target';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { valueOf } from '../../ui/events';
import './machine-picker.css';

const GROUPS: [Source, string][] = [
  ['measured', 'Live'],
  ['recorded', 'Recorded on real hardware'],
  ['simulated', 'Simulated'],
  ['imported', 'Simulated, from pasted output'],
];

function option(info: MachineInfo) {
  const label = machineLabel(info, lab.list.machines);
  return html`<option value=${info.id} .selected=${live(info.id === lab.selected.id)}>${label}</option>`;
}

@customElement('machine-picker')
export class MachinePicker extends LabElement {
  private choose(event: Event): void {
    void this.act(() => lab.select(valueOf(event)));
  }

  private group(source: Source, label: string) {
    const machines = lab.list.machines.filter((machine) => machine.source === source);
    if (machines.length === 0) return nothing;
    return html`<optgroup label=${label}>${machines.map(option)}</optgroup>`;
  }

  private options() {
    const { paperMachine } = lab;
    if (paperMachine) return html`<option>${paperMachine.machine.name}</option>`;
    return GROUPS.map(([source, label]) => this.group(source, label));
  }

  override render() {
    const { source } = lab.selected;
    const title = lab.paperMachine
      ? 'In an assignment you have a machine of your own, which cannot be changed.'
      : machineLabel(lab.selected, lab.list.machines);
    return html`
      <label class="small" for="machine-choice">Run on</label>
      <select
        id="machine-choice"
        title=${title}
        ?disabled=${Boolean(lab.paperMachine)}
        @change=${(event: Event) => this.choose(event)}
      >
        ${this.options()}
      </select>
      <span class="badge ${source}">${source === 'measured' ? 'live' : source}</span>
      ${problemNotice(this.problem)}
    `;
  }
}
