import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { formatQuantity, type Quantity } from '../../../labs/basics/units';
import { lastGoodResult, lookUp } from '../../../labs/lesson/work';
import { expectedText, spreadText } from '../../../labs/result/describe';
import type { Measurement, Result, Source } from '../../../labs/result/result';
import { lab } from '../../state/lab';
import { Study } from '../../state/study';
import { count } from '../../ui/words';
import { sourceBadge } from '../../ui/source-badge';
import { TipElement } from './tip-element';

const TAGS: Record<Source, string> = { measured: 'live', recorded: 'rec', simulated: 'sim', imported: 'imp' };

function samplesView(measurement: Measurement) {
  const { samples = [], unit, expected } = measurement;
  if (samples.length < 2) return html`<span>One sample, as it can happen only once.</span>`;
  const least = Math.min(...samples);
  const most = Math.max(...samples);
  const x = (value: number) => (most === least ? 110 : 5 + (210 * (value - least)) / (most - least));
  return html`
    <span
      >The median of ${count(samples.length, 'sample')}, with a spread of ${spreadText(measurement)}.</span
    >
    <svg viewBox="0 0 220 14" aria-hidden="true">
      <path d="M0 7H220" />
      ${samples.map((value) => svg`<circle cx=${x(value)} cy="7" r="3.5" />`)}
    </svg>
    <span class="ends"
      >${[least, most].map((value) => html`<span>${formatQuantity({ value, unit })}</span>`)}</span
    >
    ${expected ? html`<span>The simulator expects ${expectedText(measurement)}.</span>` : nothing}
  `;
}

function machineTip() {
  const { source, machine } = lab.selected;
  const origin =
    source === 'measured' ? `Read from ${lab.here}.` : `From the description of ${machine.name}.`;
  return html`<span>${origin}</span>`;
}

/** A fact, standing in its sentence with its source. */
@customElement('lab-value')
export class LabValue extends TipElement {
  @property() of = '';
  @property() fact = '';

  private runTip(result: Result) {
    const measurement = result.measurements[result.facts[this.fact]?.measurement ?? -1];
    return html`<b>${lab.experiment(result.experiment).facts[this.fact]?.about}</b>
      ${measurement ? samplesView(measurement) : nothing} ${sourceBadge(result)}`;
  }

  private unverifiedView(apparent: Quantity) {
    const label = html`<s>${formatQuantity(apparent)}</s
      ><span class="visually-hidden"> (not verified)</span>`;
    const tip = html`<span>The data arrived wrong, so this is only how fast it seemed to move.</span>`;
    return this.withTip('value', label, () => tip);
  }

  private unknownView() {
    return this.withTip('value', 'unknown', () => html`<span>This machine did not give this figure.</span>`);
  }

  /** Without a result, the value is a fact of the chosen machine. */
  private valueView(value: Quantity, result?: Result) {
    const source = result?.source ?? lab.selected.source;
    // prettier-ignore
    const label = html`${formatQuantity(value)}<sup aria-hidden="true">${TAGS[source]}</sup><span class="visually-hidden"> (${source})</span>`;
    return this.withTip(`value ${source}`, label, () => (result ? this.runTip(result) : machineTip()));
  }

  override render() {
    const work = Study.current?.work;
    if (!work) return this.unknownView();
    const value = lookUp({ of: this.of, name: this.fact }, work, lab.selected.machine);
    if (typeof value === 'string') return value;
    const result = lastGoodResult(work, this.of);
    const apparent = result?.unverified?.[this.fact];
    if (apparent) return this.unverifiedView(apparent);
    return value ? this.valueView(value, result) : this.unknownView();
  }
}
