import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { at, unique } from '../../../labs/basics/lists';
import { formatQuantity } from '../../../labs/basics/units';
import type { PageHistory } from '../../../labs/result/result';
import { LabElement } from '../../ui/element';
import { WidthController } from '../../ui/width-controller';
import { addressRanges, timedSteps, type PageLocation, type TimedStep } from './shapes';
import './page-history.css';

const HEIGHT = 44;
const CHARACTER_WIDTH = 6.2;
const LOCATION_NAMES: Record<PageLocation, string> = {
  host: 'On the host',
  gpu: 'On the GPU',
  both: 'A copy on each',
  nowhere: 'Untouched',
};

const formatTime = (value: number) => formatQuantity({ value, unit: 'us' });

/** Neighbouring steps with one label are one period on the axis. */
function periodsOf(steps: TimedStep[]) {
  const firsts = steps.filter((step, index) => steps[index - 1]?.label !== step.label);
  return firsts.map(({ label, start }, index) => ({
    label,
    start,
    end: firsts[index + 1]?.start ?? at(steps, -1).end,
  }));
}

type TimeScale = (microseconds: number) => number;

/** A box for each range of addresses. Where pages move, a triangle of their new location lies over it. */
function stepShapes({ before, residence, start, end }: TimedStep, x: TimeScale) {
  const left = x(start);
  const right = x(end) + 0.5;
  return addressRanges(before, residence).map(({ top, bottom, was, is }) => {
    const y1 = top * HEIGHT;
    const y2 = bottom * HEIGHT;
    return svg`<path class=${was} d="M${left} ${y1}H${right}V${y2}H${left}Z" />
      ${was === is ? nothing : svg`<path class=${is} d="M${left} ${y1}H${right}V${y2}Z" />`}`;
  });
}

function periodLabel({ label, start, end }: Pick<TimedStep, 'label' | 'start' | 'end'>, x: TimeScale) {
  const fits = label.length * CHARACTER_WIDTH + 4 < x(end) - x(start);
  return svg`<path class="tick" d="M${x(start)} 0V${HEIGHT + 14}" />
    ${fits ? svg`<text x=${x(start) + 4} y=${HEIGHT + 12}>${label}</text>` : nothing}`;
}

const legendKey = (location: PageLocation) =>
  html`<span
    ><svg width="16" height="12" aria-hidden="true"><path class=${location} d="M0 0h16v12H0z" /></svg
    >${LOCATION_NAMES[location]}</span
  >`;

/** Where a managed buffer's pages live as time passes. */
@customElement('page-history')
export class PageHistoryFigure extends LabElement {
  @property({ attribute: false }) histories: PageHistory[] = [];
  /** Whether the figures around it come from hardware, which this one never does. */
  @property({ type: Boolean }) measured = false;
  private readonly width = new WidthController(this);

  private drawing(history: PageHistory, x: TimeScale) {
    const steps = timedSteps(history);
    const periods = periodsOf(steps);
    const description = periods
      .map(({ label, start, end }) => `${label}, ${formatTime(end - start)}`)
      .join('. ');
    const last = at(steps, -1);
    const ending = last.residence
      .map(([location, share]) => `${Math.round(100 * share)}% ${LOCATION_NAMES[location].toLowerCase()}`)
      .join(', ');
    return html`<figure>
      <figcaption class="small">${history.title}: ${formatTime(last.end)}</figcaption>
      <svg
        width=${this.width.value}
        height=${HEIGHT + 17}
        role="img"
        aria-label="${description}. At the end: ${ending}."
      >
        ${steps.map((step) => stepShapes(step, x))} ${periods.map((period) => periodLabel(period, x))}
        <path class="tick" d="M${x(last.end)} 0V${HEIGHT + 14}" />
      </svg>
    </figure>`;
  }

  override render() {
    const { histories, width } = this;
    if (width.value === 0) return nothing;
    const end = Math.max(...histories.map((history) => at(timedSteps(history), -1).end));
    const x = (moment: number) => 1 + ((width.value - 3) * moment) / end;
    const locations = unique(
      histories.flatMap(({ steps }) =>
        steps.flatMap(({ residence }) => residence.map(([location]) => location)),
      ),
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
      <p class="legend small">${locations.map(legendKey)}</p>
    `;
  }
}
