// Reads a roster that has a row of headings.
import { cellValue, checkedEntry, firstNameFirst, hasOnlyName, isEmail, labelOf, quoted } from './entry';
import type { Entry, RosterFile } from './entry';
import { columnsFor, isHeading, type Field } from './headings';
import { badLine, type Row } from './rows';

interface Columns {
  /** One column, or the first name's and the last name's. */
  name: number[];
  studentId?: number;
  email?: number;
  /** The email column is one of logins, of which only some may be addresses. */
  emailIsLogin: boolean;
  role?: number;
}

/** What Canvas, Google Classroom and people put above and below the students. */
const SUMMARY =
  /^(?:points(?: possible)?|date|(?:class |overall )?average|mean|median|(?:grand )?totals?|sum|count)$/i;
const FOOTER =
  /^(?:(?:exported|generated|printed|downloaded|total|page|source|notes?)(?::| \d| on | by | from | students)|\d+ (?:students|rows|records)|end of report|# )/i;
/** Canvas and Blackboard add one when the instructor looks at the course as a student. */
const PRETEND_STUDENT = /^test student$|_previewuser$/i;
const STAFF = /teacher|instructor|lecturer|assistant|^ta$|designer|observer|manager|grader/i;

/** Brightspace puts a # before IDs and logins, to keep their leading zeros. */
const valueAt = ({ cells }: Row, column?: number) =>
  column === undefined ? '' : cellValue(cells[column]).replace(/^#(?=\S)/, '');

function chooseColumns(header: Row, rows: Row[]): Columns {
  const inUse = (field: Field) =>
    columnsFor(field, header.cells).find((column) => rows.some((row) => valueAt(row, column)));
  const first = inUse('firstName');
  const last = inUse('lastName');
  const whole = inUse('name');
  const login = inUse('login');
  const email = inUse('email');
  const loginsAreEmails = rows.some((row) => isEmail(valueAt(row, login)));
  return {
    name: nameColumns(rows, first, last, whole),
    studentId: inUse('studentId') ?? (loginsAreEmails ? undefined : login),
    email: email ?? (loginsAreEmails ? login : undefined),
    emailIsLogin: email === undefined,
    role: inUse('role'),
  };
}

function nameColumns(rows: Row[], first?: number, last?: number, whole?: number): number[] {
  if (first !== undefined && last !== undefined) return [first, last];
  if (whole === undefined) return [first, last].filter((column) => column !== undefined);
  // Beside "Surname" or "Vorname", a column called "Name" may hold only the other half.
  const half = first ?? last;
  if (rows.every((row) => valueAt(row, whole).includes(valueAt(row, half)))) return [whole];
  return [first ?? whole, last ?? whole];
}

function checkShape(row: Row, header: Row, columns: Columns): void {
  const width = row.cells.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (width > header.cells.length)
    throw badLine(
      row.line,
      `It has ${width} cells, and the headings on line ${header.line} have ${header.cells.length}. Put quotation marks round a value that holds a comma or a semicolon.`,
    );
  const used = [...columns.name, columns.studentId, columns.email].filter((column) => column !== undefined);
  if (used.some((column) => row.cells[column]?.trim().includes('\n')))
    throw badLine(row.line, 'A name, an ID or an address runs on to the next line. Put it on one line.');
}

function entryOf(row: Row, columns: Columns): Entry {
  const parts = columns.name.map((column) => cellValue(row.cells[column]));
  const name = parts.length === 1 ? firstNameFirst(parts.join('')) : parts.join(' ').trim();
  const email = valueAt(row, columns.email);
  const isOnlyLogin = columns.emailIsLogin && !isEmail(email);
  return checkedEntry(row.line, name, valueAt(row, columns.studentId), isOnlyLogin ? '' : email);
}

/** A gradebook's row has hundreds of cells, so they are not all cleaned. */
const firstValue = ({ cells }: Row) => cellValue(cells.find((cell) => cellValue(cell)));

/** "Mean" and "Date" are also surnames, but a student's row has an address or the other half of the name. */
function summariesAmong(rows: Row[], header: Row): Row[] {
  const wholes = columnsFor('name', header.cells);
  const halves = [...columnsFor('firstName', header.cells), ...columnsFor('lastName', header.cells)];
  return rows.filter((row) => {
    if (row.cells.some((cell) => cell.includes('@') && isEmail(cellValue(cell)))) return false;
    if (FOOTER.test(firstValue(row))) return true;
    const labels = [firstValue(row), ...wholes.map((column) => valueAt(row, column))];
    const halvesGiven = halves.filter((column) => /\p{L}/u.test(valueAt(row, column)));
    return labels.some((label) => SUMMARY.test(label)) && halvesGiven.length < 2;
  });
}

const repeatsHeader = (row: Row, header: Row) =>
  row.cells.every((cell, column) => isHeading(cell) || cellValue(cell) === cellValue(header.cells[column]));

/** Among students who have more, a bare name may be a remark that someone typed below them. */
function notesOnBareNames(entries: Entry[]): string[] {
  const bare = entries.filter(hasOnlyName);
  if (bare.length > entries.length / 2) return [];
  return bare.map(
    (entry) =>
      `Line ${entry.line}, ${quoted(labelOf(entry))}, has no ID or address, and counts as a student.`,
  );
}

export function readTable(header: Row, rowsBelow: Row[]): RosterFile {
  const rows = rowsBelow.filter((row) => !repeatsHeader(row, header));
  const summaries = new Set(summariesAmong(rows, header));
  const people = rows.filter((row) => !summaries.has(row));
  const columns = chooseColumns(header, people);
  const entries: Entry[] = [];
  const notes: string[] = [];
  const leaveOut = ({ line }: Row, label: string, why: string) =>
    notes.push(`Line ${line}, ${quoted(label)}, was left out: ${why}.`);

  for (const row of rows) {
    if (summaries.has(row)) {
      leaveOut(row, firstValue(row), 'it is not a student');
      continue;
    }
    checkShape(row, header, columns);
    const entry = entryOf(row, columns);
    const label = labelOf(entry);
    const role = valueAt(row, columns.role);
    if (!label) leaveOut(row, firstValue(row), 'it has no name, ID or address');
    else if (PRETEND_STUDENT.test(label) && !entry.email) leaveOut(row, label, 'it is a pretend student');
    else if (STAFF.test(role) && !/student/i.test(role)) leaveOut(row, label, `the role is ${quoted(role)}`);
    else entries.push(entry);
  }

  notes.push(...notesOnBareNames(entries));

  const heading = (column?: number) => valueAt(header, column) || undefined;
  const headings = {
    name: columns.name.map(heading).join(' + ') || undefined,
    studentId: heading(columns.studentId),
    email: heading(columns.email),
  };
  return { entries, columns: headings, notes };
}
