import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { unique } from '../../../labs/basics/lists';
import { formatQuantity } from '../../../labs/basics/units';
import type { Span, Timeline } from '../../../labs/result/result';
import { LabElement } from '../../ui/element';
import { WidthController } from '../../ui/width-controller';
import '../../styles/spans.css';
import './stream-timeline.css';

const CHARACTER_WIDTH = 6.6;
const MAX_DESCRIBED = 12;
const KINDS = { call: 'CUDA call', kernel: 'Kernel', copy: 'Copy', wait: 'Waiting' };

const formatTime = (value: number) => formatQuantity({ value, unit: 'us' });

function describe({ title, spans }: Timeline): string {
  const described = spans
    .slice(0, MAX_DESCRIBED)
    .map(
      ({ lane, label, start, end }) => `${lane}: ${label}, from ${formatTime(start)} to ${formatTime(end)}`,
    );
  return `${title}. ${described.join('. ')}${spans.length > described.length ? `, and ${spans.length - described.length} more` : ''}.`;
}

/** Numbered lanes go in order, and others in the order of their first span. */
function lanesOf(spans: Span[]): string[] {
  const lanes = unique(spans.map(({ lane }) => lane));
  const numbered = lanes.every((lane) => /^\w+ \d+$/.test(lane));
  return numbered ? lanes.toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true })) : lanes;
}

function legend(spans: Span[]) {
  const kinds = unique(spans.map(({ kind }) => kind));
  if (!kinds.includes('copy') || kinds.length < 2) return nothing;
  const legendKey = (kind: Span['kind']) =>
    html`<span
      ><svg class=${kind} width="16" height="12" aria-hidden="true">
        <rect x="1" y="1" width="14" height="10" rx="2" /></svg
      >${KINDS[kind]}</span
    >`;
  return html`<p class="legend small">${kinds.map(legendKey)} <span>A gap is time spent waiting.</span></p>`;
}

/** Who was doing what, and when: a lane for each stream. Several timelines share one scale, so they compare. */
@customElement('stream-timeline')
export class StreamTimeline extends LabElement {
  @property({ attribute: false }) timelines: Timeline[] = [];
  private readonly width = new WidthController(this);

  private drawing(timeline: Timeline, left: number, x: (moment: number) => number) {
    const { spans } = timeline;
    const lanes = lanesOf(spans);
    const top = spans[0]?.kind === 'call' ? 16 : 2;
    const pitch = lanes.length > 4 ? 20 : 30;
    const height = pitch - 5;
    const end = Math.max(...spans.map((span) => span.end));
    const bottom = top + lanes.length * pitch;
    const baseline = height / 2 + 4;

    const bar = ({ lane, label, kind, start, end }: Span) => {
      const y = top + lanes.indexOf(lane) * pitch;
      const length = Math.max(kind === 'call' ? 3 : 1, x(end) - x(start));
      const text = `${label}, ${formatTime(end - start)}`;
      const inside = [text, label].find((words) => words.length * CHARACTER_WIDTH + 6 < length);
      return svg`<g class=${kind}>
        <rect x=${x(start)} y=${y} width=${length} height=${height} rx="2"><title>${text}</title></rect>
        ${inside ? svg`<text x=${x(start) + length / 2} y=${y + baseline} text-anchor="middle">${inside}</text>` : nothing}
        ${!inside && kind === 'call' ? svg`<text x=${x(start)} y=${top - 5}>${text}</text>` : nothing}
      </g>`;
    };
    return html`<figure>
      <figcaption class="small">${timeline.title}</figcaption>
      <svg
        width=${this.width.value}
        height=${bottom + 14}
        role="img"
        aria-label="Timeline. ${describe(timeline)}"
      >
        ${lanes.map(
          (lane, index) => svg`<text class="lane" y=${top + index * pitch + baseline}>${lane}</text>
          <path class="rail" d="M${left} ${top + index * pitch + height / 2}H${x(end)}" />`,
        )}
        ${spans.toReversed().map(bar)}
        ${x(end) - left > 70 ? svg`<text class="axis" x=${left} y=${bottom + 9}>0</text>` : nothing}
        <text class="axis" x=${Math.max(x(end), left + 50)} y=${bottom + 9} text-anchor="end">
          ${formatTime(end)}
        </text>
      </svg>
    </figure>`;
  }

  override render() {
    const { timelines, width } = this;
    if (width.value === 0) return nothing;
    const spans = timelines.flatMap((timeline) => timeline.spans);
    const left = 10 + CHARACTER_WIDTH * Math.max(...spans.map(({ lane }) => lane.length + 1));
    const end = Math.max(...spans.map((span) => span.end));
    const x = (moment: number) => left + ((width.value - left - 1) * moment) / end;
    return html`${timelines.map((timeline) => this.drawing(timeline, left, x))} ${legend(spans)}`;
  }
}
