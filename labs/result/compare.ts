// Lines up what several runs measured, so that one size, GPU or machine can be set against another.
import { titleOf } from './describe';
import type { Measurement, Result } from './result';

export interface ComparedCell {
  measurement: Measurement;
  title: string;
  /** What the measurement is in its run, whichever GPUs and size that run was given. */
  role: string;
}

/** A cell for each run, absent where that run measured nothing of the kind. */
export type ComparedRow = (ComparedCell | undefined)[];

const GPU_LABELS = ['gpu', 'from', 'to'];

function cellsOf({ experiment, measurements }: Result): ComparedCell[] {
  // A number that is the same throughout a run, such as its size, is one of its settings.
  const isSetting = (label: string, value: string | number) =>
    typeof value === 'number' && measurements.every(({ labels }) => (labels[label] ?? value) === value);
  return measurements.map((measurement) => {
    const { name, unit, labels } = measurement;
    const roleLabels = Object.entries(labels).filter(
      ([label, value]) => !GPU_LABELS.includes(label) && !isSetting(label, value),
    );
    const role = JSON.stringify([experiment, name, unit, roleLabels]);
    return { measurement, title: titleOf(measurement, measurements), role };
  });
}

type Match = (a: ComparedCell, b: ComparedCell) => boolean;
const sameTitle: Match = (a, b) => a.title === b.title && a.measurement.unit === b.measurement.unit;
const sameRole: Match = (a, b) => a.role === b.role;

/** Puts each cell in the first row that matches and has room for it. Gives the cells that found none. */
function place(cells: ComparedCell[], rows: ComparedRow[], column: number, matches: Match): ComparedCell[] {
  const unplaced = [];
  for (const cell of cells) {
    const row = rows.find((row) => !row[column] && row.some((other) => other && matches(cell, other)));
    if (row) row[column] = cell;
    else unplaced.push(cell);
  }
  return unplaced;
}

/** Equal titles share a row. The rest pair off by role, so that "GPU 3, upload" stands beside "GPU 0, upload". */
export function compareRuns(results: Result[]): ComparedRow[] {
  const rows: ComparedRow[] = [];
  results.forEach((result, column) => {
    const withNewTitles = place(cellsOf(result), rows, column, sameTitle);
    for (const cell of place(withNewTitles, rows, column, sameRole))
      rows.push(results.map((_, index) => (index === column ? cell : undefined)));
  });
  return rows;
}
