import { html } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { guessedCurve } from '../../../labs/lesson/guessed-curve';
import type { PredictBlock } from '../../../labs/lesson/lesson';
import type { Curve } from '../../../labs/result/result';
import type { Study } from '../../state/study';
import '../curve-chart/curve-chart';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { onSubmit, valueOf } from '../../ui/events';
import { prose } from '../../ui/markup';
import './predict-card.css';

type Point = Curve['points'][number];

/** A guess that is a whole scaling curve. It starts flat, so that it suggests nothing. */
@customElement('curve-card')
export class CurveCard extends LabElement {
  @property({ attribute: false }) block!: PredictBlock;
  @property({ attribute: false }) study!: Study;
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

  private form() {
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

  override render() {
    const locked = guessedCurve(this.block, this.study.work);
    const description = locked?.map(({ devices, speedup }) => `${speedup}× on ${devices}`).join(', ');
    return html`<div class="card" role="group" aria-label="Predict">
      <p class="eyebrow">◆ Draw the curve</p>
      ${prose(this.block.html)}
      ${locked ? html`<p class="locked" tabindex="-1">Your guess is locked: <b>${description}</b></p>` : this.form()}
      ${problemNotice(this.problem)}
    </div>`;
  }
}
