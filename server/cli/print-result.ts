import { formatQuantity } from '../../labs/basics/units';
import { findExperiment } from '../../labs/experiments';
import {
  chartedOf,
  describeSource,
  expectedText,
  spreadText,
  titleOf,
  valueText,
} from '../../labs/result/describe';
import type { Result } from '../../labs/result/result';
import { hex } from '../../labs/result/wrong-data';
import { print, printTable } from './output';

export function printResult(result: Result): void {
  const { title, facts } = findExperiment(result.experiment);
  const { measurements } = result;
  print(measurements.length > 0 ? `${title}: ${describeSource(result)}` : title);

  const columns = measurements.some(({ expected }) => expected) ? 5 : 4;
  const rows = chartedOf(result).map((measurement) => [
    titleOf(measurement, measurements),
    valueText(measurement),
    spreadText(measurement),
    `${measurement.samples?.length ?? ''}`,
    expectedText(measurement),
  ]);
  const head = ['Measurement', 'Median', 'Spread', 'Samples', 'Expected (simulated)'];
  if (rows.length > 0)
    printTable(
      head.slice(0, columns),
      rows.map((row) => row.slice(0, columns)),
      [1, 2, 3, 4],
    );

  for (const table of result.tables ?? []) {
    print(table.title);
    printTable(
      table.head,
      table.rows.map((row) =>
        row.map(({ text, struck }) => (struck ? `${text} (seemed ${struck})`.trim() : text)),
      ),
    );
  }
  for (const { index, found, wanted } of measurements.find(({ mismatch }) => mismatch)?.mismatch?.examples ??
    []) {
    print(`Word ${index} is ${hex(found)}, and should be ${hex(wanted)}.`);
  }
  for (const { title, reason } of result.skipped ?? []) print(`Skipped: ${title}. ${reason}`);

  const derived = Object.entries(result.facts).filter(([, { measurement }]) => measurement === undefined);
  if (derived.length > 0) {
    printTable(
      ['Fact', 'Value', 'Meaning'],
      derived.map(([name, fact]) => [name, formatQuantity(fact), facts[name]?.about ?? '']),
      [1],
    );
  }
  print(
    result.status === 'ok' ? `${result.outcome}: ${result.summary}` : `${result.status}: ${result.reason}`,
  );
  for (const { severity, code, message } of result.findings) {
    if (message !== result.reason) print(`${severity} (${code}): ${message}`);
  }
}
