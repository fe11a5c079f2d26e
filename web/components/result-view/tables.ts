import { nothing } from 'lit';
import { formatNumber, formatQuantity } from '../../../labs/basics/units';
import { expectedText, spreadText, titleOf, valueText } from '../../../labs/result/describe';
import type { Result } from '../../../labs/result/result';
import { hex } from '../../../labs/result/wrong-data';
import { tableView } from '../table-view/table-view';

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
