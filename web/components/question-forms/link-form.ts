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
    const { closing, isClosed } = this;
    const machine = machineNamed(this.form.machine);
    const topology = new Topology(machine);
    const pickedId = isClosed ? (closing?.solution ?? this.lastSent) : this.response;
    const picked = topology.links.find(({ id }) => id === pickedId);
    const advice = isClosed ? '' : 'Click a link, or reach it with Tab and press Enter.';
    const status = picked
      ? html`${closing?.solution ? 'Answer' : 'Picked'}: <b>${describeLink(topology, picked)}</b>`
      : advice;
    return html`<machine-map
        .machine=${machine}
        .pickable=${isClosed ? undefined : 'links'}
        .pickedLink=${picked?.id}
        @pick=${({ detail }: CustomEvent<string>) => (this.entered = detail)}
      ></machine-map>
      <p class="small" role="status">${status}</p>`;
  }
}
