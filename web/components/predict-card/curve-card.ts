import { html } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Curve } from '../../../labs/result/result';
import '../curve-chart/curve-chart';
import { onSubmit, valueOf } from '../../ui/events';
import { GuessCard } from './guess-card';

type Point = Curve['points'][number];

/** A guess that is a whole scaling curve. It starts flat, so that it suggests nothing. */
@customElement('curve-card')
export class CurveCard extends GuessCard {
  protected readonly heading = 'Draw the curve';
  /** Speed-ups, by the number of devices. */
  @state() private drawn: Record<number, number> = {};

  private draw({ devices, speedup }: Point): void {
    this.drawn = { ...this.drawn, [devices]: speedup };
  }

  private speedupField({ devices, speedup }: Point) {
    const { max } = this.block;
    const change = (event: Event) =>
      this.draw({ devices, speedup: Math.min(max, Number(valueOf(event))) || 1 });
    return html`<label class="small"
      >On ${devices}
      <input
        type="number"
        required
        min="0.1"
        max=${max}
        step="0.1"
        .value=${live(String(speedup))}
        @change=${change}
    /></label>`;
  }

  protected form() {
    const { id, counts = [] } = this.block;
    const points = counts.map((devices) => ({ devices, speedup: this.drawn[devices] ?? 1 }));
    const speedups = points.map(({ speedup }) => speedup);
    const lock = () => this.act(() => this.study.guess(id, speedups), '.locked');
    return html`<form @submit=${onSubmit(lock)}>
      <curve-chart
        drawable
        .guess=${points}
        @draw=${({ detail }: CustomEvent<Point>) => this.draw(detail)}
      ></curve-chart>
      <p class="small">Drag across the chart, or type the speed-ups.</p>
      <p class="row">
        ${points.map((point) => this.speedupField(point))}
        <button class="button primary">Lock my guess</button>
      </p>
    </form>`;
  }
}
