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
const SENSORS = [
  { name: 'clock', title: 'Clock', unit: 'MHz', limit: 'clock', limitName: 'rated' },
  { name: 'power', title: 'Power', unit: 'W', limit: 'powerLimit', limitName: 'limit' },
  { name: 'temperature', title: 'Temperature', unit: '°C' },
] as const;

/** Clock, power and temperature through a run, with a line for each GPU. */
@customElement('sensor-chart')
export class SensorChart extends LabElement {
  @property({ attribute: false }) readings: SensorReading[] = [];
  @property({ attribute: false }) machine?: Machine;
  private readonly width = new WidthController(this);

  private strip(sensor: (typeof SENSORS)[number], x: (time: number) => number) {
    const { name, title, unit } = sensor;
    const known = this.readings.flatMap(({ gpu, time, throttles, [name]: value }) =>
      value === undefined ? [] : { gpu, time, value, held: Boolean(throttles?.length) },
    );
    if (known.length === 0) return html`<p class="small"><b>${title}:</b> not reported.</p>`;
    const values = known.map(({ value }) => value);
    const limit = 'limit' in sensor ? this.machine?.gpus[known[0]?.gpu ?? 0]?.card[sensor.limit] : undefined;
    const y = (value: number) => 5 + (HEIGHT - 6) * (1 - value / Math.max(limit ?? 100, ...values));
    const spread = unique([Math.min(...values), Math.max(...values)].map(formatNumber)).join(' to ');
    const caption = `${spread} ${unit}${limit && 'limit' in sensor ? ` (dashed: ${sensor.limitName}, ${formatNumber(limit)} ${unit})` : ''}`;
    const lines = unique(known.map(({ gpu }) => gpu)).map((gpu) =>
      known.filter((reading) => reading.gpu === gpu),
    );
    return html`<p class="small"><b>${title}:</b> ${caption}</p>
      <svg width=${this.width.value} height=${HEIGHT} aria-hidden="true">
        <path class="floor" d="M0 ${y(0)}H${this.width.value}" />
        ${limit ? svg`<path class="limit" d="M0 ${y(limit)}H${this.width.value}" />` : nothing}
        ${lines.map((line) => svg`<path d="M${line.map(({ time, value }) => `${x(time)} ${y(value)}`).join('L')}" />`)}
        ${known.map(({ time, value, held }) => svg`<circle class=${held && name === 'clock' ? 'held' : ''} cx=${x(time)} cy=${y(value)} r=${held && name === 'clock' ? 4 : 2} />`)}
      </svg>`;
  }

  override render() {
    const { readings, width } = this;
    if (width.value === 0) return nothing;
    const end = Math.max(1, ...readings.map(({ time }) => time));
    const x = (time: number) => 5 + ((width.value - 10) * time) / end;
    const reasons = unique(readings.flatMap(({ throttles = [] }) => throttles)).map(
      (name) => THROTTLE_TEXT[name],
    );
    const reported = readings.some(({ throttles }) => throttles);
    return html`${SENSORS.map((sensor) => this.strip(sensor, x))}
      <p class="small">
        Read after each sample, over ${formatQuantity({ value: end, unit: 'us' })}.
        ${reasons.length > 0 ? `A ring marks a clock held back by ${reasons.join(' and ')}.` : reported ? 'Nothing held the clock back.' : 'Throttle reasons are not reported.'}
        Recent GPUs average their power over a second, so a short run reads low.
      </p>`;
  }
}
