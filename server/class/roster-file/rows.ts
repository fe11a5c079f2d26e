// Splits a roster's text into rows of cells.
import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../../../labs/basics/errors';

export interface Row {
  /** Where it starts, from 1. */
  line: number;
  cells: string[];
}

export const badLine = (line: number, cause: string) =>
  new InputError('bad-roster', `Line ${line}: ${cause} Nothing was imported.`);

const UNCLOSED_QUOTE = 'A quotation mark (") opens here and is never closed. Close it, or take it out.';

/** A cell whose quotation mark was never closed has swallowed the rows below it. */
const hasSwallowedRows = (cell: string) => cell.startsWith('"') && cell.includes('\n');

/** The first `limit` rows that are not blank. Lines end in "\n". `trim` drops the spaces after a delimiter. */
export function readRows(text: string, delimiter: string, limit: number, { trim }: { trim: boolean }): Row[] {
  const rows: Row[] = [];
  let nextLine = 1;
  function keep(cells: string[], lastLine: number): string[] | null {
    if (cells.some(hasSwallowedRows)) throw badLine(nextLine, UNCLOSED_QUOTE);
    const isBlank = cells.every((cell) => cell.trim() === '');
    if (!isBlank) rows.push({ line: nextLine, cells });
    nextLine = lastLine + 1;
    return isBlank ? null : cells;
  }

  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      ltrim: trim,
      relax_column_count: true,
      relax_quotes: true,
      to: limit,
      on_record: (cells, { lines }) => keep(cells, lines),
    });
  } catch (error) {
    throw error instanceof CsvError ? badLine(nextLine, UNCLOSED_QUOTE) : error;
  }
  return rows;
}
