// Reads a roster with no headings, where each value is known by its look.
import {
  cellValue,
  checkedEntry,
  firstNameFirst,
  hasOnlyName,
  isEmail,
  quoted,
  type Entry,
  type RosterFile,
} from './entry';
import { badLine, type Row } from './rows';

const BULLET = /^(?:[-*•]|\d{1,4}[.)]) /;
const NAME_AND_ADDRESS = /^([^@<>]*?)[ <(]+([^\s<>()]+@[^\s<>()]+)[>)]?$/;
const LIKE_A_NAME = /^[\p{L}\p{M}\p{N}\p{Join_Control} .,'’"()·・\p{Pd}]+$/u;
const MAX_NAME_WORDS = 8;
const MAX_STUDENT_LENGTH = 500;
const ADD_HEADINGS =
  'If this is a roster, give it a first row of headings, such as “Name, Student ID, Email”.';

const isId = (value: string) => /^#?[\w./-]*\d[\w./+-]*$/.test(value);
const isName = (value: string) => LIKE_A_NAME.test(value) && value.split(' ').length <= MAX_NAME_WORDS;
const isTitle = ({ cells }: Row) => /^# |:$/.test(cells.join('').trim());

/** "Ada Lovelace <ada@example.org>" is two values. */
function valuesOf(cell: string): string[] {
  const value = cellValue(cell).replace(BULLET, '');
  const [, name, address] = NAME_AND_ADDRESS.exec(value) ?? [];
  return (address ? [cellValue(name), address] : [value]).filter(Boolean);
}

/** "Lovelace, Ada" is how people write one name. "Ada,Lovelace" is two columns of a spreadsheet. */
function nameFrom(parts: string[], cells: string[], delimiter: string): string {
  const isOneName = delimiter === ',' && cells.slice(1).some((cell) => cell.startsWith(' '));
  return firstNameFirst(parts.join(isOneName ? ',' : ' '));
}

function entryOf(line: number, cells: string[], delimiter: string): Entry {
  if (cells.join('').length > MAX_STUDENT_LENGTH)
    throw badLine(line, `It is too long to be one student. ${ADD_HEADINGS}`);
  const values = cells.flatMap(valuesOf);
  const emails = values.filter(isEmail);
  const ids = values.filter(isId);
  const parts = values.filter((value) => !isEmail(value) && !isId(value));
  const stray = parts.find((part) => !isName(part));
  if (stray)
    throw badLine(line, `${quoted(stray)} is not a name, an ID or an email address. ${ADD_HEADINGS}`);
  if (parts.length > 2 || ids.length > 1 || emails.length > 1 || cells.some((cell) => cell.includes('\n')))
    throw badLine(
      line,
      `It is not clear which value is which. Put one student on each line. ${ADD_HEADINGS}`,
    );
  return checkedEntry(
    line,
    nameFrom(parts, cells, delimiter),
    ids.join('').replace('#', ''),
    emails.join(''),
  );
}

/** A mail program gives all its recipients on one line. */
function entriesOf({ line, cells }: Row, delimiter: string): Entry[] {
  const filled = cells.filter((cell) => cellValue(cell));
  if (filled.every((cell) => cell.includes('@')))
    return filled.map((cell) => entryOf(line, [cell], delimiter));
  return [entryOf(line, cells, delimiter)];
}

export function readPlainList(rows: Row[], delimiter: string): RosterFile {
  const entries = rows.filter((row) => !isTitle(row)).flatMap((row) => entriesOf(row, delimiter));
  const [first, ...others] = entries;
  if (first && hasOnlyName(first) && others.length > 1 && !others.some(hasOnlyName))
    throw badLine(
      first.line,
      `${quoted(first.name ?? '')} has no ID or email address, as every other line has, and is no heading that the lab knows. ${ADD_HEADINGS}`,
    );
  const titles = rows.filter(isTitle).map(({ line }) => `Line ${line} was left out: it is a title.`);
  return { entries, columns: {}, notes: titles };
}
