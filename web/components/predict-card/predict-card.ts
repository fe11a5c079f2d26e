import { html } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { convert, formatNumber, formatQuantity, parseQuantity, unitLabel } from '../../../labs/basics/units';
import { onSubmit, valueOf } from '../../ui/events';
import { GuessCard } from './guess-card';

@customElement('predict-card')
export class PredictCard extends GuessCard {
  protected readonly heading = 'Predict';
  @state() private typed = '';

  private typedValue(): number {
    if (!this.typed.trim()) throw new Error('Move the slider or type a number first. Any guess will do.');
    return convert(parseQuantity(this.typed, this.block.unit), this.block.unit);
  }

  /** The slider rests at its left end until there is a guess, so that it suggests none. */
  private sliderValue(): number {
    try {
      return Math.log10(Math.max(this.typedValue(), this.block.min));
    } catch {
      return Math.log10(this.block.min);
    }
  }

  protected form() {
    const { id, min, max, unit } = this.block;
    const lock = () => this.act(async () => this.study.guess(id, this.typedValue()), '.locked');
    const slide = (event: Event) =>
      (this.typed = formatNumber(Number((10 ** Number(valueOf(event))).toPrecision(2))));
    return html`<form @submit=${onSubmit(lock)}>
      <input
        type="range"
        aria-label="Slide to your guess"
        aria-valuetext="${this.typed || 'no guess yet'} ${unitLabel(unit)}"
        min=${Math.log10(min)}
        max=${Math.log10(max)}
        step="any"
        .value=${String(this.sliderValue())}
        @input=${slide}
      />
      <p class="ends small" aria-hidden="true">
        ${[min, max].map((value) => html`<span>${formatQuantity({ value, unit })}</span>`)}
      </p>
      <p class="row">
        <label>
          <span class="visually-hidden">Your guess, in</span>
          <input
            type="text"
            inputmode="decimal"
            size="8"
            autocomplete="off"
            .value=${this.typed}
            @input=${(event: Event) => (this.typed = valueOf(event))}
          />
          ${unitLabel(unit)}
        </label>
        <button class="button primary">Lock my guess</button>
      </p>
    </form>`;
  }
}
