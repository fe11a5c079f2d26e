import { html, nothing } from 'lit';
import { formatQuantity } from '../../../labs/basics/units';
import { compareRuns, type ComparedRow } from '../../../labs/result/compare';
import { valueText } from '../../../labs/result/describe';
import type { Result } from '../../../labs/result/result';
import { lab } from '../../state/lab';
import { sourceBadge } from '../../ui/source-badge';
import { describeParams } from '../../../labs/definition/describe-params';

export const letterOf = (index: number) => String.fromCharCode(65 + index);

function ratioToFirst(value: number | null, first?: number | null) {
  if (!value || !first) return nothing;
  return html`<span class="small">(${formatQuantity({ value: value / first, unit: 'x' })} A)</span>`;
}

function rowView({ title, cells }: ComparedRow) {
  const most = Math.max(...cells.map((cell) => cell?.value ?? 0));
  const base = cells[0]?.value;
  const cellView = (cell: ComparedRow['cells'][number], index: number) => {
    if (!cell) return html`<td class="small">not measured</td>`;
    return html`<td>
      <b>${valueText(cell)}</b> ${index > 0 ? ratioToFirst(cell.value, base) : nothing}
      <i class="bar" style="--share: ${(cell.value ?? 0) / (most || 1)}"></i>
    </td>`;
  };
  return html`<tr>
    <th scope="row">${title}</th>
    ${cells.map(cellView)}
  </tr>`;
}

/** Runs side by side, each headed by the settings in which they differ. */
export function comparison(results: Result[]) {
  const differs = (name: string) => new Set(results.map(({ params }) => String(params[name]))).size > 1;
  const head = (result: Result, index: number) => {
    const { title, controls } = lab.experiment(result.experiment);
    const settings = Object.entries(result.params).filter(([name]) => differs(name));
    return html`<th scope="col">
      <b>${letterOf(index)}. ${title}</b>
      <span class="small">${describeParams(controls, Object.fromEntries(settings))}</span>
      ${sourceBadge(result)}
    </th>`;
  };
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="Comparison">
    <table class="comparison">
      <tr>
        <td></td>
        ${results.map(head)}
      </tr>
      ${compareRuns(results).map(rowView)}
    </table>
  </div>`;
}
