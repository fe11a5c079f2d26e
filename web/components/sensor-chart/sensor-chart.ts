import { html, nothing, svg } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { unique } from '../../../labs/basics/lists';
import { formatNumber, formatQuantity } from '../../../labs/basics/units';
import type { Machine } from '../../../labs/machine/schema';
import type { SensorReading } from '../../../labs/result/result';
import { THROTTLE_TEXT } from '../../../labs/result/sensors';
import { LabElement } from '../../ui/element';
import { WidthController } from '../../ui/width-controller';
import './sensor-chart.css';

const HEIGHT = 56;

interface Sensor {
  name: 'clock' | 'power' | 'temperature';
  title: string;
  unit: string;
  /** The card's own figure that is drawn as a dashed line, and what the caption calls it. */
  limit?: { field: 'clock' | 'powerLimit'; name: string };
}

const SENSORS: Sensor[] = [
  { name: 'clock', title: 'Clock', unit: 'MHz', limit: { field: 'clock', name: 'rated' } },
  { name: 'power', title: 'Power', unit: 'W', limit: { field: 'powerLimit', name: 'limit' } },
  { name: 'temperature', title: 'Temperature', unit: '°C' },
];

function describeThrottling(readings: SensorReading[]): string {
  if (!readings.some(({ throttles }) => throttles)) return 'Throttle reasons are not reported.';
  const reasons = unique(readings.flatMap(({ throttles = [] }) => throttles));
  if (reasons.length === 0) return 'Nothing held the clock back.';
  return `A ring marks a clock held back by ${reasons.map((name) => THROTTLE_TEXT[name]).join(' and ')}.`;
}

/** Clock, power and temperature through a run, with a line for each GPU. */
@customElement('sensor-chart')
export class SensorChart extends LabElement {
  @property({ attribute: false }) readings: SensorReading[] = [];
  @property({ attribute: false }) machine?: Machine;
  private readonly width = new WidthController(this);

  private strip(sensor: Sensor, x: (time: number) => number) {
    const { name, title, unit } = sensor;
    const points = this.readings.flatMap((reading) => {
      const value = reading[name];
      const throttled = name === 'clock' && Boolean(reading.throttles?.length);
      return value === undefined ? [] : { gpu: reading.gpu, time: reading.time, value, throttled };
    });
    const [first] = points;
    if (!first) return html`<p class="small"><b>${title}:</b> not reported.</p>`;

    const values = points.map(({ value }) => value);
    const limit = sensor.limit && this.machine?.gpus[first.gpu]?.card[sensor.limit.field];
    const y = (value: number) => 5 + (HEIGHT - 6) * (1 - value / Math.max(limit ?? 100, ...values));
    const spread = unique([Math.min(...values), Math.max(...values)].map(formatNumber)).join(' to ');
    const limitNote = limit ? ` (dashed: ${sensor.limit?.name}, ${formatNumber(limit)} ${unit})` : '';
    const lines = unique(points.map(({ gpu }) => gpu)).map((gpu) => {
      const corners = points
        .filter((point) => point.gpu === gpu)
        .map(({ time, value }) => `${x(time)} ${y(value)}`);
      return svg`<path d="M${corners.join('L')}" />`;
    });
    const dots = points.map(
      ({ time, value, throttled }) =>
        svg`<circle class=${throttled ? 'held' : ''} cx=${x(time)} cy=${y(value)} r=${throttled ? 4 : 2} />`,
    );
    return html`<p class="small"><b>${title}:</b> ${spread} ${unit}${limitNote}</p>
      <svg width=${this.width.value} height=${HEIGHT} aria-hidden="true">
        <path class="floor" d="M0 ${y(0)}H${this.width.value}" />
        ${limit ? svg`<path class="limit" d="M0 ${y(limit)}H${this.width.value}" />` : nothing} ${lines}
        ${dots}
      </svg>`;
  }

  override render() {
    const { readings, width } = this;
    if (width.value === 0) return nothing;
    const end = Math.max(1, ...readings.map(({ time }) => time));
    const x = (time: number) => 5 + ((width.value - 10) * time) / end;
    return html`${SENSORS.map((sensor) => this.strip(sensor, x))}
      <p class="small">
        Read after each sample, over ${formatQuantity({ value: end, unit: 'us' })}.
        ${describeThrottling(readings)} Recent GPUs average their power over a second, so a short run reads
        low.
      </p>`;
  }
}
