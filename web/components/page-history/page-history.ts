import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { at, unique } from '../../../labs/basics/lists';
import { formatQuantity } from '../../../labs/basics/units';
import type { PageHistory } from '../../../labs/result/result';
import { LabElement } from '../../ui/element';
import { WidthController } from '../../ui/width-controller';
import { stretches, timed, type PageLocation } from './shapes';
import './page-history.css';

const HEIGHT = 44;
const CHARACTER = 6.2;
const PLACES: Record<PageLocation, string> = {
  host: 'On the host',
  gpu: 'On the GPU',
  both: 'A copy on each',
  nowhere: 'Untouched',
};

const time = (value: number) => formatQuantity({ value, unit: 'us' });

/** Neighbouring steps with one label are one stretch of the axis. */
function labelled(steps: ReturnType<typeof timed>) {
  const firsts = steps.filter((step, index) => steps[index - 1]?.label !== step.label);
  return firsts.map(({ label, start }, index) => ({
    label,
    start,
    end: firsts[index + 1]?.start ?? at(steps, -1).end,
  }));
}

/** Where a managed buffer's pages live as time passes. */
@customElement('page-history')
export class PageHistoryFigure extends LabElement {
  @property({ attribute: false }) histories: PageHistory[] = [];
  /** Whether the figures around it come from hardware, which this one never does. */
  @property({ type: Boolean }) measured = false;
  private readonly width = new WidthController(this);

  private drawing(history: PageHistory, x: (moment: number) => number) {
    const steps = timed(history);
    const shapes = steps.flatMap(({ before, residence, start, end }) =>
      stretches(before, residence).map(({ top, bottom, was, is }) => {
        const left = x(start);
        const right = x(end) + 0.5;
        const y1 = top * HEIGHT;
        const y2 = bottom * HEIGHT;
        return svg`<path class=${was} d="M${left} ${y1}H${right}V${y2}H${left}Z" />
          ${was === is ? nothing : svg`<path class=${is} d="M${left} ${y1}H${right}V${y2}Z" />`}`;
      }),
    );
    const parts = labelled(steps);
    const told = parts.map(({ label, start, end }) => `${label}, ${time(end - start)}`).join('. ');
    const last = at(steps, -1);
    const ending = last.residence
      .map(([place, share]) => `${Math.round(100 * share)}% ${PLACES[place].toLowerCase()}`)
      .join(', ');
    return html`<figure>
      <figcaption class="small">${history.title}: ${time(last.end)}</figcaption>
      <svg
        width=${this.width.value}
        height=${HEIGHT + 17}
        role="img"
        aria-label="${told}. At the end: ${ending}."
      >
        ${shapes}
        ${parts.map(
          ({ label, start, end }) => svg`<path class="tick" d="M${x(start)} 0V${HEIGHT + 14}" />
          ${label.length * CHARACTER + 4 < x(end) - x(start) ? svg`<text x=${x(start) + 4} y=${HEIGHT + 12}>${label}</text>` : nothing}`,
        )}
        <path class="tick" d="M${x(last.end)} 0V${HEIGHT + 14}" />
      </svg>
    </figure>`;
  }

  override render() {
    const { histories, width } = this;
    if (width.value === 0) return nothing;
    const end = Math.max(...histories.map((history) => at(timed(history), -1).end));
    const x = (moment: number) => 1 + ((width.value - 3) * moment) / end;
    const places = unique(
      histories.flatMap(({ steps }) => steps.flatMap(({ residence }) => residence.map(([place]) => place))),
    );
    return html`
      <p class="small">
        <b>Where the pages live.</b> Time runs across, and the buffer runs from top to bottom. A slope is a
        migration.
        ${this.measured ? 'CUDA does not report this, so it is simulated for this machine.' : nothing}
      </p>
      <svg class="defs" aria-hidden="true">
        <pattern
          id="on-both"
          width="6"
          height="6"
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <path class="host" d="M0 0h6v6H0z" />
          <path class="gpu" d="M0 0h3v6H0z" />
        </pattern>
      </svg>
      ${histories.map((history) => this.drawing(history, x))}
      <p class="legend small">
        ${places.map(
          (place) =>
            html`<span
              ><svg width="16" height="12" aria-hidden="true"><path class=${place} d="M0 0h16v12H0z" /></svg
              >${PLACES[place]}</span
            >`,
        )}
      </p>
    `;
  }
}
