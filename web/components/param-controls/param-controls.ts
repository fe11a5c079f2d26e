import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { at, range, unique } from '../../../labs/basics/lists';
import { formatBytes, unitLabel } from '../../../labs/basics/units';
import type { Control } from '../../../labs/definition/params';
import { LabElement } from '../../ui/element';
import { valueOf } from '../../ui/events';
import './param-controls.css';

type Kind<K> = Extract<Control, { kind: K }>;
const COUNTS = [1, 2, 3, 4, 6, 8, 16];

type Setter = (value: unknown) => void;

function select<T>(
  label: string,
  options: readonly T[],
  value: unknown,
  set: Setter,
  name: (option: T) => string = String,
) {
  return html`<label>
    <span>${label}</span>
    <select @change=${(event: Event) => set(options[Number(valueOf(event))])}>
      ${options.map((option, index) => html`<option value=${index} .selected=${option === value}>${name(option)}</option>`)}
    </select>
  </label>`;
}

function sizes({ min, max }: Kind<'size'>, current: number): number[] {
  const powers = range(41).map((power) => 2 ** power);
  return unique([...powers.filter((size) => size >= min && size <= max), current]).sort((a, b) => a - b);
}

function integer({ label, min, max, unit }: Kind<'integer'>, value: unknown, set: Setter) {
  return html`<label>
    <span>${label}${unit ? ` (${unitLabel(unit)})` : nothing}</span>
    <input
      type="number"
      required
      min=${min}
      max=${max}
      .value=${String(value)}
      @input=${(event: Event) => set(valueOf(event))}
    />
  </label>`;
}

const checkbox = (label: string, checked: boolean, toggle: () => void) =>
  html`<label class="check"><input type="checkbox" .checked=${checked} @change=${toggle} /> ${label}</label>`;

function several<T>(
  label: string,
  options: readonly T[],
  picked: T[],
  set: Setter,
  name: (option: T) => string = String,
) {
  const toggle = (option: T) => set(options.filter((other) => picked.includes(other) !== (other === option)));
  return html`<fieldset>
    <legend>${label}</legend>
    ${options.map((option) => checkbox(name(option), picked.includes(option), () => toggle(option)))}
  </fieldset>`;
}

/** In an ordered list each place is a menu, and choosing a GPU that stands elsewhere swaps the two. */
function gpuList(
  { label, least, most, ordered }: Kind<'gpus'>,
  gpuCount: number,
  value: unknown,
  set: Setter,
) {
  const all = range(gpuCount);
  const picked = value === 'all' ? all : (value as number[]);
  if (!ordered) return several(label, all, picked, set);
  const put = (place: number, gpu: number) =>
    set(picked.map((other, index) => (index === place ? gpu : other === gpu ? at(picked, place) : other)));
  const spare = all.find((gpu) => !picked.includes(gpu));
  const resize = (text: string, name: string, list: unknown[]) =>
    html`<button type="button" class="button quiet" aria-label=${name} @click=${() => set(list)}>
      ${text}
    </button>`;
  return html`<fieldset class="ordered">
    <legend>${label}</legend>
    ${picked.map(
      (gpu, place) =>
        html`${place > 0 ? html`<span aria-hidden="true">→</span>` : nothing}
          <select
            aria-label="${label}, place ${place + 1}"
            @change=${(event: Event) => put(place, Number(valueOf(event)))}
          >
            ${all.map((option) => html`<option .selected=${live(option === gpu)}>${option}</option>`)}
          </select>`,
    )}
    ${picked.length > least ? resize('−', 'One GPU fewer', picked.slice(0, -1)) : nothing}
    ${spare !== undefined && picked.length < most ? resize('+', 'One GPU more', [...picked, spare]) : nothing}
  </fieldset>`;
}

/** A control for each of an experiment's parameters. Fires `adjust` with the one that changed. */
@customElement('param-controls')
export class ParamControls extends LabElement {
  @property({ attribute: false }) controls: [string, Control][] = [];
  @property({ attribute: false }) values: Record<string, unknown> = {};
  @property({ type: Number }) gpuCount = 1;

  private control(name: string, control: Control) {
    const value = this.values[name] ?? control.initial;
    const set: Setter = (chosen) => this.emit('adjust', { [name]: chosen });
    switch (control.kind) {
      case 'size':
        return select(control.label, sizes(control, Number(value)), value, set, formatBytes);
      case 'integer':
        return integer(control, value, set);
      case 'gpu':
        return this.gpuCount > 1 ? select(control.label, range(this.gpuCount), value, set) : nothing;
      case 'gpus':
        return this.gpuCount > 1 ? gpuList(control, this.gpuCount, value, set) : nothing;
      case 'counts':
        return several(
          control.label,
          unique([...COUNTS, ...(value as number[])]).sort((a, b) => a - b),
          value as number[],
          set,
        );
      case 'choice':
        return select(control.label, control.options, value, set);
      case 'choices':
        return several(control.label, control.options, value as string[], set);
      case 'flag':
        return checkbox(control.label, Boolean(value), () => set(!value));
    }
  }

  override render() {
    return this.controls.map(([name, control]) => this.control(name, control));
  }
}
