// The questions that are answered on a machine's map.
import { html, nothing } from 'lit';
import type { Form } from '../../../labs/lesson/forms';
import { pairsOf } from '../../../labs/machine/path-classes';
import { gpuId, Topology } from '../../../labs/machine/topology';
import { lab } from '../../state/lab';
import '../gpu-matrix/gpu-matrix';
import type { Cell } from '../gpu-matrix/gpu-matrix';
import '../machine-map/machine-map';
import { describeLink } from '../machine-map/words';
import { valueOf } from '../../ui/events';
import type { FormState } from './form-state';

const machineOf = (id: string) => (lab.machine(id) ?? lab.selected).machine;

export function matrix(form: Extract<Form, { type: 'matrix' }>, state: FormState) {
  const { draft, attempts, closing, setDraft } = state;
  const pairs = pairsOf(form.gpus);
  const entries = (text: unknown) => (typeof text === 'string' ? text.split(',') : []);
  const given = entries(closing?.solution ?? draft);
  const last = attempts.at(-1);

  const cell = (a: number, b: number): Cell | undefined => {
    const index = pairs.findIndex((pair) => pair[0] === a && pair[1] === b);
    if (index < 0) return undefined;
    if (closing) return { content: given[index], className: given[index] };
    const wrong =
      Boolean(last?.wrongCells?.includes(index)) && entries(last?.response)[index] === given[index];
    const set = (event: Event) =>
      setDraft(pairs.map((_, other) => (other === index ? valueOf(event) : (given[other] ?? ''))).join());
    const content = html`<select aria-label="GPU ${a} and GPU ${b}" aria-invalid=${wrong} @change=${set}>
      ${['', ...form.options].map(
        (option) =>
          html`<option value=${option} .selected=${option === (given[index] ?? '')}>
            ${option || '?'}${wrong && option === given[index] ? ' ✗' : ''}
          </option>`,
      )}
    </select>`;
    return { content, className: wrong ? 'wrong' : '' };
  };

  return html`<machine-map .machine=${machineOf(form.machine)} .marked=${form.gpus.map(gpuId)}></machine-map>
    <gpu-matrix
      label="Your matrix"
      .rows=${form.gpus.slice(0, -1)}
      .columns=${form.gpus.slice(1)}
      .cell=${cell}
    ></gpu-matrix>`;
}

export function link(form: Extract<Form, { type: 'link' }>, { draft, closing, setDraft }: FormState) {
  const machine = machineOf(form.machine);
  const topology = new Topology(machine);
  const link = topology.links.find(({ id }) => id === (closing?.solution ?? draft));
  return html`<machine-map
      .machine=${machine}
      .pickable=${closing ? undefined : 'links'}
      .pickedLink=${link?.id}
      @pick=${({ detail }: CustomEvent<string>) => setDraft(detail)}
    ></machine-map>
    <p class="small" role="status">
      ${link ? html`${closing ? 'Answer' : 'Picked'}: <b>${describeLink(topology, link)}</b>` : nothing}
      ${link ? nothing : 'Click a link, or reach it with Tab and press Enter.'}
    </p>`;
}
