import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { at } from '../../../labs/basics/lists';
import { sum } from '../../../labs/basics/statistics';
import { formatNumber, formatQuantity, KiB } from '../../../labs/basics/units';
import type { PageHistory } from '../../../labs/result/result';
import shader from '../../webgpu/shaders/pages.wgsl?raw';
import type { SquareRenderer } from '../../webgpu/device/square-renderer';
import { valueOf } from '../../ui/events';
import { stretches, timed, type PageLocation } from '../page-history/shapes';
import { Film } from './film';

const PAGE = 4 * KiB;
const MOST_SQUARES = 2 ** 17;
/** The share of the width that each side takes, as in film.css. */
const PANEL = 0.4;
const FLIGHT = 0.04;
const SIDES: Record<PageLocation, number> = { nowhere: 0, host: 1, gpu: 2, both: 3 };

/** Every page of a managed buffer, moving between the host and the GPU. */
@customElement('page-film')
export class PageFilm extends Film {
  @property({ attribute: false }) histories: PageHistory[] = [];
  @state() private chosen = 0;
  protected readonly shader = shader;

  private moment() {
    const history = this.histories[this.chosen] ?? at(this.histories, 0);
    const steps = timed(history);
    const time = this.position * at(steps, -1).end;
    const step = steps.find(({ end }) => time < end) ?? at(steps, -1);
    const pages = Math.ceil((history.bytes ?? MOST_SQUARES * PAGE) / PAGE);
    const each = Math.ceil(pages / MOST_SQUARES);
    const progress = (time - step.start) / (step.end - step.start || 1);
    return { time, step, pages, each, progress, parts: stretches(step.before, step.residence) };
  }

  protected draw(stage: SquareRenderer, { clientWidth: width, clientHeight: height }: HTMLCanvasElement) {
    const { pages, each, progress, parts } = this.moment();
    const squares = Math.ceil(pages / each);
    const colours = ['--host', '--gpu', '--pcie-bright'].flatMap((token) => this.colour(token));
    const scene = [
      ...colours,
      width,
      height,
      PANEL * width,
      squares,
      Math.ceil(Math.sqrt(squares)),
      progress,
      FLIGHT,
      0,
    ];
    return stage.draw(
      2 * squares,
      scene,
      parts.flatMap(({ top, bottom, was, is }) => [top, bottom, SIDES[was], SIDES[is]]),
    );
  }

  override render() {
    const { time, step, pages, each, progress, parts } = this.moment();
    const heldBy = (side: PageLocation) => {
      const has = (place: PageLocation) => Number(place === side || place === 'both');
      const share = sum(
        parts.map(
          ({ top, bottom, was, is }) => (bottom - top) * (has(was) * (1 - progress) + has(is) * progress),
        ),
      );
      return `${formatNumber(Math.round(share * pages))} pages`;
    };
    const choose = (event: Event) => ([this.chosen, this.position] = [Number(valueOf(event)), 0]);
    return html`
      <select aria-label="Which part of the run" ?hidden=${this.histories.length < 2} @change=${choose}>
        ${this.histories.map(({ title }, index) => html`<option value=${index}>${title}</option>`)}
      </select>
      <p class="sides small">
        <span><b>Host memory</b>${heldBy('host')}</span><span><b>GPU memory</b>${heldBy('gpu')}</span>
      </p>
      ${
        this.missing
          ? nothing
          : html`<div class="screen">
              <div></div>
              <div></div>
              <canvas aria-hidden="true"></canvas>
            </div>`
      }
      ${this.controls(formatQuantity({ value: time, unit: 'us' }))}
      <p class="small">
        <b>${step.label}.</b> The buffer has ${formatNumber(pages)} pages of 4
        KiB${each > 1 ? `, drawn ${each} to a speck` : ''}. Where they are is always simulated.
      </p>
    `;
  }
}
