import { Task } from '@lit/task';
import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { unique } from '../../../labs/basics/lists';
import { formatRate } from '../../../labs/basics/units';
import { titleOf, valueText } from '../../../labs/result/describe';
import type { Row } from '../../state/live-run';
import { loadCode } from '../../state/load-code';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { WidthController } from '../../ui/width-controller';
import type { Guess } from './guess';
import type { Figure } from './plots';
import './result-chart.css';

const legendKey = (symbol: ReturnType<typeof svg>, text: string) =>
  html`<span><svg viewBox="0 0 22 12" aria-hidden="true">${symbol}</svg>${text}</span>`;

@customElement('result-chart')
export class ResultChart extends LabElement {
  @property({ attribute: false }) rows: Row[] = [];
  @property({ attribute: false }) guess?: Guess;
  private readonly width = new WidthController(this);
  private readonly plots = new Task(this, {
    args: () => [],
    task: () => loadCode('plots', () => import('./plots')),
  });

  private legend(figures: Figure[]) {
    const { rows, guess } = this;
    const series = figures.flatMap((figure) => figure.series);
    const ceilings = unique(rows.flatMap(({ ceiling }) => ceiling ?? [])).map(formatRate);
    return html`<figcaption class="legend small">
      ${series.map(({ title, colour, dashes }) => legendKey(svg`<path d="M0 6H22" stroke=${colour} stroke-width="2.5" stroke-dasharray=${dashes} />`, title))}
      ${series.length === 0 ? legendKey(svg`<path class="samples" d="M5 6h0m5 0h0m7 0h0" />`, 'Samples') : nothing}
      ${ceilings.length > 0 ? legendKey(svg`<path class="ceiling" d="M0 6H22" />`, `Ceiling, ${ceilings.join(' and ')}`) : nothing}
      ${rows.some(({ expected }) => expected) ? legendKey(svg`<path class="expected" d="M0 6H22" />`, 'Expected (simulated)') : nothing}
      ${guess?.row === undefined ? nothing : legendKey(svg`<path class="guess" d="M11 0l6 6l-6 6l-6-6z" />`, 'Your guess')}
      ${rows.some(({ provisional }) => provisional) ? html`<span>Faint figures are not verified yet.</span>` : nothing}
    </figcaption>`;
  }

  override render() {
    const { rows, guess, width } = this;
    return this.plots.render({
      complete: ({ draw }) =>
        guard([rows, guess?.value, guess?.row, width.value], () => {
          if (width.value === 0) return nothing;
          const figures = draw(rows, width.value, guess);
          const summary = rows.map((row) => `${titleOf(row, rows)}: ${valueText(row)}`).join('. ');
          return html`<figure>
            <div role="img" aria-label="Chart. ${summary}">${figures.map(({ plot }) => plot)}</div>
            ${this.legend(figures)}
          </figure>`;
        }),
      error: problemNotice,
    });
  }
}
