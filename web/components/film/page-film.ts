import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { at } from '../../../labs/basics/lists';
import { sum } from '../../../labs/basics/statistics';
import { formatNumber, formatQuantity, KiB } from '../../../labs/basics/units';
import type { PageHistory } from '../../../labs/result/result';
import shader from '../../webgpu/shaders/pages.wgsl?raw';
import type { SquareRenderer } from '../../webgpu/device/square-renderer';
import { valueOf } from '../../ui/events';
import { addressRanges, timedSteps, type AddressRange, type PageLocation } from '../page-history/shapes';
import { Film } from './film';

const PAGE_BYTES = 4 * KiB;
const MAX_SQUARES = 2 ** 17;
/** The share of the width that each side takes, as in film.css. */
const PANEL_SHARE = 0.4;
/** The share of a step that one page takes to cross. */
const FLIGHT = 0.04;
/** As in pages.wgsl. */
const LOCATION_CODES: Record<PageLocation, number> = { nowhere: 0, host: 1, gpu: 2, both: 3 };

/** A panel for each side, and the canvas over both. */
const SCREEN = html`<div class="screen">
  <div></div>
  <div></div>
  <canvas aria-hidden="true"></canvas>
</div>`;

/** The share of the buffer that one side holds, partway through a step. */
function shareHeldBy(side: PageLocation, ranges: AddressRange[], progress: number): number {
  const held = (location: PageLocation) => Number(location === side || location === 'both');
  return sum(
    ranges.map(
      ({ top, bottom, was, is }) => (bottom - top) * (held(was) * (1 - progress) + held(is) * progress),
    ),
  );
}

/** Every page of a managed buffer, moving between the host and the GPU. */
@customElement('page-film')
export class PageFilm extends Film {
  @property({ attribute: false }) histories: PageHistory[] = [];
  @state() private chosen = 0;
  protected readonly shader = shader;

  /** What the film shows at its present point. */
  private moment() {
    const history = this.histories[this.chosen] ?? at(this.histories, 0);
    const steps = timedSteps(history);
    const time = this.progress * at(steps, -1).end;
    const step = steps.find(({ end }) => time < end) ?? at(steps, -1);
    const pages = Math.ceil((history.bytes ?? MAX_SQUARES * PAGE_BYTES) / PAGE_BYTES);
    return {
      time,
      step,
      pages,
      pagesPerSquare: Math.ceil(pages / MAX_SQUARES),
      stepProgress: (time - step.start) / (step.end - step.start || 1),
      ranges: addressRanges(step.before, step.residence),
    };
  }

  protected draw(renderer: SquareRenderer, { clientWidth: width, clientHeight: height }: HTMLCanvasElement) {
    const { pages, pagesPerSquare, stepProgress, ranges } = this.moment();
    const squares = Math.ceil(pages / pagesPerSquare);
    const columns = Math.ceil(Math.sqrt(squares));
    const colours = ['--host', '--gpu', '--pcie-bright'].flatMap((token) => this.colour(token));
    const params = [
      ...colours,
      width,
      height,
      PANEL_SHARE * width,
      squares,
      columns,
      stepProgress,
      FLIGHT,
      0,
    ];
    const packedRanges = ranges.flatMap(({ top, bottom, was, is }) => [
      top,
      bottom,
      LOCATION_CODES[was],
      LOCATION_CODES[is],
    ]);
    return renderer.draw(2 * squares, params, packedRanges);
  }

  private choose(event: Event): void {
    this.chosen = Number(valueOf(event));
    this.progress = 0;
  }

  override render() {
    const { time, step, pages, pagesPerSquare, stepProgress, ranges } = this.moment();
    const heldBy = (side: PageLocation) =>
      `${formatNumber(Math.round(shareHeldBy(side, ranges, stepProgress) * pages))} pages`;
    return html`
      <select
        aria-label="Which part of the run"
        ?hidden=${this.histories.length < 2}
        @change=${(event: Event) => this.choose(event)}
      >
        ${this.histories.map(({ title }, index) => html`<option value=${index}>${title}</option>`)}
      </select>
      <p class="sides small">
        <span><b>Host memory</b>${heldBy('host')}</span><span><b>GPU memory</b>${heldBy('gpu')}</span>
      </p>
      ${this.missing ? nothing : SCREEN} ${this.controls(formatQuantity({ value: time, unit: 'us' }))}
      <p class="small">
        <b>${step.label}.</b> The buffer has ${formatNumber(pages)} pages of 4
        KiB${pagesPerSquare > 1 ? `, drawn ${pagesPerSquare} to a speck` : ''}. Where they are is always
        simulated.
      </p>
    `;
  }
}
