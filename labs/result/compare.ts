import { unique } from '../basics/lists';
import { titleOf } from './describe';
import type { Measurement, Result } from './result';

export interface ComparedRow {
  title: string;
  /** One for each run; absent where that run did not measure it. */
  cells: (Measurement | undefined)[];
}

/** Lines up what several runs measured. Titles match, so one size or GPU can be set against another. */
export function compareRuns(results: Result[]): ComparedRow[] {
  const keyed = results.map(
    ({ measurements }) =>
      new Map(measurements.map((row) => [`${row.unit}|${titleOf(row, measurements)}`, row])),
  );
  return unique(keyed.flatMap((rows) => [...rows.keys()])).map((key) => ({
    title: key.slice(key.indexOf('|') + 1),
    cells: keyed.map((rows) => rows.get(key)),
  }));
}
