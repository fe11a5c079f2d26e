import { nothing } from 'lit';
import { formatNumber, formatQuantity } from '../../../labs/basics/units';
import { expectedText, spreadText, titleOf, valueText } from '../../../labs/result/describe';
import type { Cell, Result } from '../../../labs/result/result';
import { hex } from '../../../labs/result/wrong-data';
import { tableView } from '../table-view/table-view';

export function wrongWordsTable({ measurements }: Result) {
  const row = measurements.find(({ mismatch }) => mismatch?.examples?.length);
  if (!row?.mismatch?.examples) return nothing;
  return tableView({
    title: `The first wrong words: ${row.title}`,
    head: ['Word', 'Sent', 'Arrived'],
    rows: row.mismatch.examples.map(({ index, found, wanted }) => [
      { text: formatNumber(index) },
      { text: hex(wanted) },
      { text: hex(found), tone: 'wrong' },
    ]),
  });
}

export function numbersTable({ measurements }: Result) {
  const anyExpected = measurements.some(({ expected }) => expected);
  const head = ['Measurement', 'Median', 'Spread', 'Samples'];
  if (anyExpected) head.push('Expected (simulated)');
  const rows = measurements.map((row) => {
    const apparent = row.apparent ? formatQuantity({ value: row.apparent, unit: row.unit }) : undefined;
    const cells: Cell[] = [
      { text: titleOf(row, measurements) },
      { text: valueText(row), struck: apparent },
      { text: spreadText(row) },
      { text: `${row.samples?.length ?? ''}` },
    ];
    if (anyExpected) cells.push({ text: expectedText(row) });
    return cells;
  });
  return tableView({ title: 'The run’s measurements', head, rows });
}
