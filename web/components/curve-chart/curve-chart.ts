import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { at, clamp, range } from '../../../labs/basics/lists';
import { formatNumber } from '../../../labs/basics/units';
import type { Curve } from '../../../labs/result/result';
import { lawOf } from '../../../labs/result/scaling-laws';
import { LabElement } from '../../ui/element';
import { WidthController } from '../../ui/width-controller';
import './curve-chart.css';

type Points = Curve['points'];

const HEIGHT = 270;
const LEFT = 34;
const RIGHT = 26;
const TOP = 18;
const BOTTOM = 38;
const ONE = { devices: 1, speedup: 1 };

const key = (name: string, text: string) =>
  html`<span
    ><svg class=${name} width="22" height="12" aria-hidden="true"><path d="M0 6H22" /></svg>${text}</span
  >`;

/** Speed-up against devices. With `drawable` set, pointing at it fires `draw` with the nearest guessed point, moved. */
@customElement('curve-chart')
export class CurveChart extends LabElement {
  @property({ attribute: false }) curve?: Curve;
  @property({ attribute: false }) guess: Points = [];
  @property({ type: Boolean }) drawable = false;
  private readonly width = new WidthController(this);

  private scales() {
    const all = [...(this.curve?.points ?? []), ...this.guess];
    const most = Math.max(...all.map(({ devices }) => devices));
    const highest = Math.ceil(Math.max(most, ...all.map(({ speedup }) => speedup)));
    const x = (devices: number) => LEFT + ((this.width.value - LEFT - RIGHT) * (devices - 1)) / (most - 1);
    const y = (speedup: number) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - speedup / highest);
    return { most, highest, x, y };
  }

  private point(event: PointerEvent): void {
    if (!this.drawable || event.buttons !== 1) return;
    const { x, y, highest } = this.scales();
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    const distance = ({ devices }: Points[number]) => Math.abs(x(devices) - (event.clientX - left));
    const { devices } = at(
      this.guess.toSorted((a, b) => distance(a) - distance(b)),
      0,
    );
    const speedup = (highest * (y(0) - (event.clientY - top))) / (y(0) - y(highest));
    this.emit('draw', { devices, speedup: clamp(Math.round(10 * speedup) / 10, 0.1, highest) });
  }

  override render() {
    const { curve, guess, width } = this;
    if (width.value === 0) return nothing;
    const { most, highest, x, y } = this.scales();
    const line = (points: Points) =>
      `M${points.map(({ devices, speedup }) => `${x(devices)} ${y(speedup)}`).join('L')}`;
    const serial = curve && curve.points.length > 2 ? curve.serialShare : undefined;
    const fitted = range(41)
      .map((step) => 1 + ((most - 1) * step) / 40)
      .map((devices) => ({ devices, speedup: lawOf(Boolean(curve?.weak), serial ?? 0, devices) }));
    const ticks = range(highest + 1).filter((tick) => tick % Math.ceil(highest / 8) === 0);
    const told = (curve?.points ?? guess)
      .map(({ devices, speedup }) => `${formatNumber(speedup)} on ${devices}`)
      .join(', ');

    return html`<figure>
      <svg
        class=${this.drawable ? 'drawable' : ''}
        width=${width.value}
        height=${HEIGHT}
        role="img"
        aria-label="Chart of ${curve ? 'the' : 'your guessed'} speed-up: ${told}."
        @pointerdown=${(event: PointerEvent) => this.point(event)}
        @pointermove=${(event: PointerEvent) => this.point(event)}
      >
        ${ticks.map((tick) => svg`<path class="grid" d="M${LEFT} ${y(tick)}H${x(most)}" /><text x=${LEFT - 8} y=${y(tick) + 4} text-anchor="end">${tick}×</text>`)}
        ${range(most).map((index) => svg`<text x=${x(index + 1)} y=${y(0) + 16} text-anchor="middle">${index + 1}</text>`)}
        <text x=${x(most)} y=${HEIGHT - 4} text-anchor="end">
          Speed-up against the number of ${curve?.noun ?? 'devices'}
        </text>
        <g class="ideal"><path d=${line([ONE, { devices: most, speedup: most }])} /></g>
        ${serial === undefined ? nothing : svg`<g class="fitted"><path d=${line(fitted)} /></g>`}
        ${
          guess.length > 0
            ? svg`<g class="guessed"><path d=${line([ONE, ...guess])} />
          ${guess.map(({ devices, speedup }) => svg`<polygon transform="translate(${x(devices)} ${y(speedup)})" points="0,-7 7,0 0,7 -7,0" />`)}</g>`
            : nothing
        }
        ${
          curve
            ? svg`<g class="found"><path d=${line(curve.points)} />
          ${curve.points.map(
            ({ devices, speedup }) => svg`<circle cx=${x(devices)} cy=${y(speedup)} r="4.5" />
            ${devices > 1 ? svg`<text x=${x(devices)} y=${y(speedup) + (speedup < highest / 8 ? -10 : 19)} text-anchor="middle">${formatNumber(speedup)}×</text>` : nothing}`,
          )}</g>`
            : nothing
        }
      </svg>
      <figcaption class="legend small">
        ${curve ? key('found', 'This run') : nothing} ${key('ideal', 'Ideal')}
        ${serial === undefined ? nothing : key('fitted', `${curve?.weak ? 'Gustafson' : 'Amdahl'}’s law, ${formatNumber(Number((100 * serial).toPrecision(2)))}% serial`)}
        ${guess.length > 0 ? key('guessed', 'Your guess') : nothing}
      </figcaption>
    </figure>`;
  }
}
