import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { formatQuantity } from '../../../labs/basics/units';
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

/** A fact, standing in its sentence with its source. */
@customElement('lab-value')
export class LabValue extends TipElement {
  @property() of = '';
  @property() fact = '';

  private tip(result?: Result) {
    if (!result) {
      const { source, machine } = lab.selected;
      return html`<span
        >${source === 'measured' ? `Read from ${lab.here}.` : `From the description of ${machine.name}.`}</span
      >`;
    }
    const measurement = result.measurements[result.facts[this.fact]?.measurement ?? -1];
    return html`<b>${lab.experiment(result.experiment).facts[this.fact]?.about}</b>
      ${measurement ? samplesView(measurement) : nothing} ${sourceBadge(result)}`;
  }

  override render() {
    const work = Study.current?.work;
    const value = work && lookUp({ of: this.of, name: this.fact }, work, lab.selected.machine);
    if (typeof value === 'string') return value;
    const seemed = (work && lastGoodResult(work, this.of))?.unverified?.[this.fact];
    if (seemed) {
      const label = html`<s>${formatQuantity(seemed)}</s
        ><span class="visually-hidden"> (not verified)</span>`;
      return this.withTip(
        'value',
        label,
        () => html`<span>The data arrived wrong, so this is only how fast it seemed to move.</span>`,
      );
    }
    if (!value)
      return this.withTip(
        'value',
        'unknown',
        () => html`<span>This machine did not give this figure.</span>`,
      );
    const result = work && lastGoodResult(work, this.of);
    const source = result?.source ?? lab.selected.source;
    // prettier-ignore
    const label = html`${formatQuantity(value)}<sup aria-hidden="true">${TAGS[source]}</sup><span class="visually-hidden"> (${source})</span>`;
    return this.withTip(`value ${source}`, label, () => this.tip(result));
  }
}
