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
const ONE_DEVICE = { devices: 1, speedup: 1 };
const FITTED_SEGMENTS = 40;

interface Scales {
  mostDevices: number;
  topSpeedup: number;
  x: (devices: number) => number;
  y: (speedup: number) => number;
}

function pathThrough(points: Points, { x, y }: Scales): string {
  return `M${points.map(({ devices, speedup }) => `${x(devices)} ${y(speedup)}`).join('L')}`;
}

function axes({ mostDevices, topSpeedup, x, y }: Scales, noun: string) {
  const speedups = range(topSpeedup + 1).filter((tick) => tick % Math.ceil(topSpeedup / 8) === 0);
  const gridLine = (speedup: number) => svg`<path class="grid" d="M${LEFT} ${y(speedup)}H${x(mostDevices)}" />
    <text x=${LEFT - 8} y=${y(speedup) + 4} text-anchor="end">${speedup}×</text>`;
  const deviceTick = (devices: number) =>
    svg`<text x=${x(devices)} y=${y(0) + 16} text-anchor="middle">${devices}</text>`;
  return svg`${speedups.map(gridLine)} ${range(mostDevices).map((index) => deviceTick(index + 1))}
    <text x=${x(mostDevices)} y=${HEIGHT - 4} text-anchor="end">Speed-up against the number of ${noun}</text>`;
}

function idealLine(scales: Scales) {
  const end = { devices: scales.mostDevices, speedup: scales.mostDevices };
  return svg`<g class="ideal"><path d=${pathThrough([ONE_DEVICE, end], scales)} /></g>`;
}

/** A law is not shown for two points, which any law would fit. */
function fittedLaw(curve?: Curve): { weak: boolean; serialShare: number } | undefined {
  if (!curve || curve.points.length <= 2 || curve.serialShare === undefined) return undefined;
  return { weak: Boolean(curve.weak), serialShare: curve.serialShare };
}

function fittedLine(curve: Curve | undefined, scales: Scales) {
  const law = fittedLaw(curve);
  if (!law) return nothing;
  const points = range(FITTED_SEGMENTS + 1)
    .map((index) => 1 + ((scales.mostDevices - 1) * index) / FITTED_SEGMENTS)
    .map((devices) => ({ devices, speedup: lawOf(law.weak, law.serialShare, devices) }));
  return svg`<g class="fitted"><path d=${pathThrough(points, scales)} /></g>`;
}

function guessedLine(guess: Points, scales: Scales) {
  if (guess.length === 0) return nothing;
  const { x, y } = scales;
  const diamonds = guess.map(
    ({ devices, speedup }) =>
      svg`<polygon transform="translate(${x(devices)} ${y(speedup)})" points="0,-7 7,0 0,7 -7,0" />`,
  );
  return svg`<g class="guessed"><path d=${pathThrough([ONE_DEVICE, ...guess], scales)} />${diamonds}</g>`;
}

function foundLine({ points }: Curve, scales: Scales) {
  const { x, y, topSpeedup } = scales;
  const dots = points.map(({ devices, speedup }) => {
    // A label goes under its dot, unless it would then run into the axis.
    const labelY = y(speedup) + (speedup < topSpeedup / 8 ? -10 : 19);
    const label = svg`<text x=${x(devices)} y=${labelY} text-anchor="middle">${formatNumber(speedup)}×</text>`;
    return svg`<circle cx=${x(devices)} cy=${y(speedup)} r="4.5" />${devices > 1 ? label : nothing}`;
  });
  return svg`<g class="found"><path d=${pathThrough(points, scales)} />${dots}</g>`;
}

const legendKey = (className: string, text: string) =>
  html`<span
    ><svg class=${className} width="22" height="12" aria-hidden="true"><path d="M0 6H22" /></svg>${text}</span
  >`;

function lawKey(curve?: Curve) {
  const law = fittedLaw(curve);
  if (!law) return nothing;
  const percent = formatNumber(Number((100 * law.serialShare).toPrecision(2)));
  return legendKey('fitted', `${law.weak ? 'Gustafson' : 'Amdahl'}’s law, ${percent}% serial`);
}

/** Speed-up against devices. With `drawable` set, pointing at it fires `draw` with the nearest guessed point, moved. */
@customElement('curve-chart')
export class CurveChart extends LabElement {
  @property({ attribute: false }) curve?: Curve;
  @property({ attribute: false }) guess: Points = [];
  @property({ type: Boolean }) drawable = false;
  private readonly width = new WidthController(this);

  private scales(): Scales {
    const all = [...(this.curve?.points ?? []), ...this.guess];
    const mostDevices = Math.max(...all.map(({ devices }) => devices));
    const topSpeedup = Math.ceil(Math.max(mostDevices, ...all.map(({ speedup }) => speedup)));
    return {
      mostDevices,
      topSpeedup,
      x: (devices) => LEFT + ((this.width.value - LEFT - RIGHT) * (devices - 1)) / (mostDevices - 1),
      y: (speedup) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - speedup / topSpeedup),
    };
  }

  private dragNearestPoint(event: PointerEvent): void {
    if (!this.drawable || event.buttons !== 1) return;
    const { x, y, topSpeedup } = this.scales();
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    const distance = ({ devices }: Points[number]) => Math.abs(x(devices) - (event.clientX - left));
    const nearestFirst = this.guess.toSorted((a, b) => distance(a) - distance(b));
    const { devices } = at(nearestFirst, 0);
    const speedup = (topSpeedup * (y(0) - (event.clientY - top))) / (y(0) - y(topSpeedup));
    this.emit('draw', { devices, speedup: clamp(Math.round(10 * speedup) / 10, 0.1, topSpeedup) });
  }

  override render() {
    const { curve, guess, width } = this;
    if (width.value === 0) return nothing;
    const scales = this.scales();
    const description = (curve?.points ?? guess)
      .map(({ devices, speedup }) => `${formatNumber(speedup)} on ${devices}`)
      .join(', ');

    return html`<figure>
      <svg
        class=${this.drawable ? 'drawable' : ''}
        width=${width.value}
        height=${HEIGHT}
        role="img"
        aria-label="Chart of ${curve ? 'the' : 'your guessed'} speed-up: ${description}."
        @pointerdown=${(event: PointerEvent) => this.dragNearestPoint(event)}
        @pointermove=${(event: PointerEvent) => this.dragNearestPoint(event)}
      >
        ${axes(scales, curve?.noun ?? 'devices')} ${idealLine(scales)} ${fittedLine(curve, scales)}
        ${guessedLine(guess, scales)} ${curve ? foundLine(curve, scales) : nothing}
      </svg>
      <figcaption class="legend small">
        ${curve ? legendKey('found', 'This run') : nothing} ${legendKey('ideal', 'Ideal')} ${lawKey(curve)}
        ${guess.length > 0 ? legendKey('guessed', 'Your guess') : nothing}
      </figcaption>
    </figure>`;
  }
}
