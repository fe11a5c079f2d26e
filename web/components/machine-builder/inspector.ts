// The controls for the one part that is picked on the builder's map.
import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { at, unique } from '../../../labs/basics/lists';
import * as edits from '../../../labs/builder/edits';
import { CARDS, formatPrice, DEFAULT_LINK, shopEntry } from '../../../labs/builder/shop';
import { NVSWITCH, type Part, type Topology } from '../../../labs/machine/topology';
import { valueOf } from '../../ui/events';

type Apply = (edit: edits.Edit) => void;
type Option = [label: string, chosen: boolean, edit: edits.Edit];

const NO_EDIT = () => undefined;

function menu(label: string, options: Option[], apply: Apply) {
  return html`<label>
    <span>${label}</span>
    <select @change=${(event: Event) => apply(at(options, Number(valueOf(event)))[2])}>
      ${options.map(([text, chosen], index) => html`<option value=${index} .selected=${live(chosen)}>${text}</option>`)}
    </select>
  </label>`;
}

export const action = (label: string, press: () => unknown, disabled = false) =>
  html`<button type="button" class="button" aria-disabled=${disabled} @click=${() => disabled || press()}>
    ${label}
  </button>`;

function plugMenus(topology: Topology, part: Part, apply: Apply) {
  const { link } = edits.pluggedPart(topology.machine, part);
  const { generation, width } = link ?? DEFAULT_LINK;
  const homes = topology.parts.filter(
    ({ id, kind }) => (kind === 'bridge' || kind === 'switch') && !topology.ancestry(id).includes(part.id),
  );
  const unknown: Option[] = link ? [] : [['unknown', true, NO_EDIT]];
  const steps = (usual: number[], now: number, option: (value: number) => [string, edits.Edit]) => [
    ...unknown,
    ...unique([...usual, now])
      .sort((a, b) => a - b)
      .map((value): Option => [option(value)[0], Boolean(link) && value === now, option(value)[1]]),
  ];
  return [
    menu(
      'Plugged into',
      homes.map(({ id, name }) => [name, id === part.parent, edits.move(part, id)]),
      apply,
    ),
    menu(
      'PCIe',
      steps([3, 4, 5], generation, (value) => [
        `${value}.0`,
        edits.setLink(part, { generation: value, width }),
      ]),
      apply,
    ),
    menu(
      'Lanes',
      steps([1, 4, 8, 16], width, (value) => [
        `×${value}`,
        edits.setLink(part, { generation, width: value }),
      ]),
      apply,
    ),
  ];
}

function cardMenu({ machine }: Topology, gpu: number, apply: Apply) {
  const { card } = at(machine.gpus, gpu);
  const entry = shopEntry(card);
  const sold = CARDS.map((sale): Option => [
    `${sale.card.name}, ${formatPrice(sale.price)}`,
    sale === entry,
    edits.setCard(gpu, sale.card),
  ]);
  return menu('Card', entry ? sold : [[card.name, true, NO_EDIT], ...sold], apply);
}

function nvlinkBoxes({ machine, parts }: Topology, { id }: Part, apply: Apply) {
  const others = parts.filter((other) => other.id !== id && (other.kind === 'gpu' || other.id === NVSWITCH));
  if (others.length === 0) return nothing;
  const joined = (other: string) =>
    machine.nvlinks.some(({ ends }) => ends.includes(id) && ends.includes(other));
  return html`<fieldset>
    <legend>NVLink to</legend>
    ${others.map(
      (other) =>
        html`<label class="option"
          ><input
            type="checkbox"
            .checked=${live(joined(other.id))}
            @change=${() => apply(edits.toggleNvlink(id, other.id))}
          />${other.name}</label
        >`,
    )}
  </fieldset>`;
}

function faultMenu({ machine }: Topology, { id, kind }: Part, apply: Apply) {
  const present = machine.faults.find((fault) => fault.at === id)?.effect;
  const offered = Object.entries(edits.FAULTS).filter(([, { on }]) => on.includes(kind));
  if (offered.length === 0) return nothing;
  const other: Option[] =
    present && !offered.some(([name]) => name === present) ? [[present, true, NO_EDIT]] : [];
  const options = offered.map(([name, { title }]): Option => [
    title,
    name === present,
    edits.setFault(id, name),
  ]);
  return menu('Fault', [['None', !present, edits.setFault(id)], ...other, ...options], apply);
}

export function inspector(topology: Topology, part: Part, apply: Apply) {
  const { id, kind, index, name } = part;
  const button = (label: string, edit: edits.Edit) => action(label, () => apply(edit));
  return html`<div class="inspector" role="group" aria-label="Edit ${name}">
    <p class="eyebrow">${name}</p>
    <div class="fields">
      ${kind === 'gpu' ? cardMenu(topology, index, apply) : nothing}
      ${kind === 'gpu' || kind === 'switch' ? plugMenus(topology, part, apply) : nothing}
      ${faultMenu(topology, part, apply)} ${kind === 'gpu' ? nvlinkBoxes(topology, part, apply) : nothing}
    </div>
    <p class="row">
      ${kind === 'gpu' ? [button('Add a GPU beside it', edits.addGpu(part.parent ?? '', index)), button('Make all GPUs like it', edits.copyToAll(index))] : nothing}
      ${kind === 'bridge' || kind === 'switch' ? [button('Add a GPU', edits.addGpu(id)), button('Add a switch', edits.addSwitch(id))] : nothing}
      ${kind === 'node' ? [button('Add a host bridge', edits.addBridge(index)), button('Add another CPU', edits.addSocket)] : nothing}
      ${button('Remove', edits.remove(part))}
    </p>
  </div>`;
}
