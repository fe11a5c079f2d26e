import { html, nothing } from 'lit';
import type { Cell, Table } from '../../../labs/result/result';
import './table-view.css';

const SYMBOLS = { right: '✓ ', wrong: '✗ ', quiet: '' };

const cellView = ({ text, tone, struck, heat = 0 }: Cell) =>
  html`<td class=${tone ?? ''} style="--heat: ${heat}">
    ${tone ? SYMBOLS[tone] : ''}${text}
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
