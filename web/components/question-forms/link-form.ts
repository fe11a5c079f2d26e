import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { Topology } from '../../../labs/machine/topology';
import '../machine-map/machine-map';
import { describeLink } from '../machine-map/words';
import { machineNamed, QuestionForm } from './base';

@customElement('link-form')
export class LinkForm extends QuestionForm<'link'> {
  readonly heading = 'Pick a link';

  override render() {
    const { closing } = this;
    const machine = machineNamed(this.form.machine);
    const topology = new Topology(machine);
    const pickedId = closing?.solution ?? this.response;
    const picked = topology.links.find(({ id }) => id === pickedId);
    const status = picked
      ? html`${closing ? 'Answer' : 'Picked'}: <b>${describeLink(topology, picked)}</b>`
      : 'Click a link, or reach it with Tab and press Enter.';
    return html`<machine-map
        .machine=${machine}
        .pickable=${closing ? undefined : 'links'}
        .pickedLink=${picked?.id}
        @pick=${({ detail }: CustomEvent<string>) => (this.entered = detail)}
      ></machine-map>
      <p class="small" role="status">${status}</p>`;
  }
}
