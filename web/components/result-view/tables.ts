import { html, nothing } from 'lit';
import { formatNumber, formatQuantity } from '../../../labs/basics/units';
import { expectedText, spreadText, titleOf, valueText } from '../../../labs/result/describe';
import type { Cell, Result, Table } from '../../../labs/result/result';
import { hex } from '../../../labs/result/wrong-data';
import './tables.css';

const MARKS = { right: '✓ ', wrong: '✗ ', quiet: '' };

const cellView = ({ text, tone, struck, heat = 0 }: Cell) =>
  html`<td class=${tone ?? ''} style="--heat: ${heat}">
    ${tone ? MARKS[tone] : ''}${text}
    ${struck ? html`<s>${struck}</s><span class="visually-hidden">, not verified</span>` : nothing}
  </td>`;

export function tableView({ title, head, rows }: Table) {
  return html`<figure class="table-view">
    <figcaption class="small">${title}</figcaption>
    <div class="scrolls" tabindex="0" role="group" aria-label=${title}>
      <table class="figures">
        <tr>
          ${head.map((name) => html`<th scope="col">${name}</th>`)}
        </tr>
        ${rows.map(
          ([first, ...rest]) =>
            html`<tr>
              <th scope="row">${first?.text}</th>
              ${rest.map(cellView)}
            </tr>`,
        )}
      </table>
    </div>
  </figure>`;
}

export function wrongWords({ measurements }: Result) {
  const { title, mismatch } = measurements.find((row) => row.mismatch?.examples?.length) ?? {};
  if (!mismatch?.examples) return nothing;
  return tableView({
    title: `The first wrong words: ${title}`,
    head: ['Word', 'Sent', 'Arrived'],
    rows: mismatch.examples.map(({ index, found, wanted }) => [
      { text: formatNumber(index) },
      { text: hex(wanted) },
      { text: hex(found), tone: 'wrong' },
    ]),
  });
}

export function numbers({ measurements }: Result) {
  const expected = measurements.some((measurement) => measurement.expected);
  return tableView({
    title: 'The run’s measurements',
    head: ['Measurement', 'Median', 'Spread', 'Samples', ...(expected ? ['Expected (simulated)'] : [])],
    rows: measurements.map((row) => [
      { text: titleOf(row, measurements) },
      {
        text: valueText(row),
        struck: row.apparent ? formatQuantity({ value: row.apparent, unit: row.unit }) : undefined,
      },
      ...[spreadText(row), `${row.samples?.length ?? ''}`, ...(expected ? [expectedText(row)] : [])].map(
        (text) => ({ text }),
      ),
    ]),
  });
}
