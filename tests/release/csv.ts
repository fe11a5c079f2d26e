const CELL = /("(?:[^"]|"")*"|[^",\r\n]*)(,|\r?\n)/g;

/** Gives an object for each row, keyed by the columns' names. */
export function parseCsv(text) {
  const rows = [];
  let row = [];
  for (const [, cell, ending] of text.replace(/^\uFEFF/, '').matchAll(CELL)) {
    row.push(cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell);
    if (ending === ',') continue;
    rows.push(row);
    row = [];
  }
  const [columns, ...body] = rows;
  return body.map((cells) => Object.fromEntries(columns.map((column, index) => [column, cells[index]])));
}
