// Reads the students from a roster, as learning systems and spreadsheets export one.
import { MAX_ROSTER_BYTES } from '../../../labs/api/member';
import { InputError } from '../../../labs/basics/errors';
import { formatBytes } from '../../../labs/basics/units';
import { nameKey } from '../../basics/names';
import { cellValue, isEmail, labelOf, quoted, type Entry, type RosterFile } from './entry';
import { columnsFor, isHeading } from './headings';
import { readPlainList } from './plain-list';
import { badLine, readRows, type Row } from './rows';
import { readTable } from './table';

const MAX_ROWS = 3000;
const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 50_000;
/** How many rows may come before the headings. */
const TITLE_ROWS = 20;
/** The headings are known by their first columns. A gradebook has hundreds more. */
const HEADING_COLUMNS = 200;
const DELIMITERS = ['\t', ';', ',', '|'];
/** Excel's way to name the delimiter, on a first line of its own. */
const SEP_LINE = /^"?sep=([,;\t|])"?[,;\t]*$/im;
const CODE_FENCE = /^```\w*$/gm;
const SAVE_AS = 'In your spreadsheet, choose Save As and then “CSV UTF-8”, and import that file.';

function checkText(text: string): void {
  if (Buffer.byteLength(text) > MAX_ROSTER_BYTES)
    throw new InputError('too-large', `A roster may have ${formatBytes(MAX_ROSTER_BYTES)} at most.`);
  if (text.startsWith('PK\x03\x04'))
    throw new InputError('bad-roster', `This is a workbook or an archive, and not a CSV file. ${SAVE_AS}`);
  const lines = text.split('\n');
  const garbled = lines.findIndex((line) => line.includes('\uFFFD') || line.includes('\0'));
  if (garbled >= 0) throw badLine(garbled + 1, `It is not UTF-8 text, so names would be garbled. ${SAVE_AS}`);
  if (lines.length > MAX_LINES)
    throw new InputError('too-large', `A roster may have ${MAX_LINES} lines at most, blank ones included.`);
  const long = lines.findIndex((line) => line.length > MAX_LINE_LENGTH);
  if (long >= 0) throw badLine(long + 1, `It is longer than ${MAX_LINE_LENGTH} characters.`);
}

/** The row with the most headings that the lab knows, and the delimiter that gives them. */
function findHeader(lines: string[], delimiters: string[]) {
  const filled = lines
    .map((text, index) => ({ text, line: index + 1 }))
    .filter(({ text }) => /[^\s,;]/.test(text));
  const candidates = filled.slice(0, TITLE_ROWS + 1).flatMap(({ text, line }) =>
    delimiters.map((delimiter) => {
      // Loosely, since a title or the wrong delimiter need not make good CSV.
      const cells = text.split(delimiter, HEADING_COLUMNS);
      const headings = cells.map(cellValue).some(isEmail) ? 0 : cells.filter(isHeading).length;
      return { line, delimiter, headings, isFirst: line === filled[0]?.line };
    }),
  );
  return candidates.filter(({ headings }) => headings > 0).sort((a, b) => b.headings - a.headings)[0];
}

function allRows(text: string, delimiter: string, options: { trim: boolean }): Row[] {
  const rows = readRows(text, delimiter, MAX_ROWS + 1, options);
  if (rows.length > MAX_ROWS)
    throw new InputError('too-large', `A roster may have ${MAX_ROWS} rows at most.`);
  return rows;
}

/** Lines are blanked, and not cut off, so that the rest keep their numbers. */
const fromLine = (lines: string[], first: number) =>
  lines.map((text, index) => (index + 1 < first ? '' : text)).join('\n');

function readList(text: string, delimiters: string[]): RosterFile {
  const delimiter = delimiters.find((candidate) => text.includes(candidate)) ?? ',';
  return readPlainList(allRows(text, delimiter, { trim: false }), delimiter);
}

function readEntries(text: string): RosterFile {
  const named = SEP_LINE.exec(text)?.[1];
  const delimiters = named ? [named] : DELIMITERS;
  const body = text.replace(SEP_LINE, '').replace(CODE_FENCE, '');
  const lines = body.split('\n');
  const found = findHeader(lines, delimiters);
  if (!found) return readList(body, delimiters);

  const table = fromLine(lines, found.line);
  const [header, ...rows] = allRows(table, found.delimiter, { trim: true });
  if (!header) return readList(table, delimiters);
  // "Students", above lines that also have addresses, is a title and heads no column.
  const isTitle =
    header.cells.length === 1 && columnsFor('name', header.cells).length > 0 && table.includes('@');
  if (isTitle) return readList(fromLine(lines, found.line + 1), delimiters);
  const file = readTable(header, rows);
  if (found.isFirst) return file;
  return {
    ...file,
    notes: [`The headings are on line ${found.line}. All above them was left out.`, ...file.notes],
  };
}

const differ = (one?: string, other?: string) => Boolean(one && other && nameKey(one) !== nameKey(other));

/** A student who is in two sections, or sent a form twice, has two rows. */
function withoutRepeats({ entries, columns, notes }: RosterFile): RosterFile {
  const byId = new Map<string | undefined, Entry>();
  const byEmail = new Map<string | undefined, Entry>();
  const kept: Entry[] = [];
  const repeats: string[] = [];
  for (const entry of entries) {
    const id = entry.studentId?.toLowerCase();
    const email = entry.email?.toLowerCase();
    const earlier = [byId.get(id), byEmail.get(email)].filter((other) => other !== undefined);
    for (const other of earlier) checkSameStudent(entry, other, other === earlier[0]);
    const [first = entry] = earlier;
    if (first === entry) kept.push(entry);
    else
      repeats.push(`Line ${entry.line} repeats ${labelOf(first)}, of line ${first.line}, who counts once.`);
    first.name ??= entry.name;
    first.studentId ??= entry.studentId;
    first.email ??= entry.email;
    if (id) byId.set(id, first);
    if (email) byEmail.set(email, first);
  }
  return { entries: kept, columns, notes: [...notes, ...repeats] };
}

function checkSameStudent(entry: Entry, other: Entry, isOnlyMatch: boolean): void {
  if (isOnlyMatch && !differ(entry.name, other.name) && !differ(entry.studentId, other.studentId)) return;
  const sharesId = entry.studentId && entry.studentId.toLowerCase() === other.studentId?.toLowerCase();
  const shared = sharesId
    ? `student ID ${quoted(entry.studentId ?? '')}`
    : `address ${quoted(entry.email ?? '')}`;
  throw badLine(
    entry.line,
    `${labelOf(entry)} has the ${shared}, as ${labelOf(other)} on line ${other.line} has. Correct one, or delete it.`,
  );
}

export function readRoster(given: string): RosterFile {
  const text = given.replace(/^\uFEFF/, '').replace(/\r{0,2}\n|\r/g, '\n');
  checkText(text);
  const file = withoutRepeats(readEntries(text));
  if (file.entries.length === 0)
    throw new InputError(
      'bad-roster',
      'There are no students in it. A roster has a line for each student, with a name, an ID or an email address.',
    );
  return file;
}
