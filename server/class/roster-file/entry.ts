// One student as a roster gives them, and the checks on each value.
import { cleanName } from '../../basics/names';
import { badLine } from './rows';

/** It has at least one of the three. */
export interface Entry {
  line: number;
  name?: string;
  studentId?: string;
  email?: string;
}

export interface RosterFile {
  entries: Entry[];
  /** The headings of the columns that were read. */
  columns: { name?: string; studentId?: string; email?: string };
  notes: string[];
}

const MAX_LENGTHS = { name: 100, 'student ID': 100, 'email address': 254 };
const QUOTED_LENGTH = 60;
const NO_VALUE = /^(?:\p{Pd}+|#?n\/a|null|#)$/iu;
const FORMULA_ERROR = /\b(?:REF|VALUE|DIV\/0|NUM|NULL)!|\bNAME\?/;
const SUFFIX = /^(?:jr|sr|ii|iii|iv)\.?$/i;

export const quoted = (value: string) =>
  `“${value.length > QUOTED_LENGTH ? `${value.slice(0, QUOTED_LENGTH)}…` : value}”`;

export const labelOf = ({ name, email, studentId }: Entry) => name ?? email ?? studentId ?? '';

export const hasOnlyName = ({ studentId, email }: Entry) => !studentId && !email;

export const isEmail = (value: string) => /^[^\s@<>,;]+@[^\s@<>,;]+$/.test(value);

/** Without the `="007"` and the `'007` that keep a spreadsheet from taking it for a number or a formula. */
export function cellValue(cell = ''): string {
  const value = cleanName(cell)
    .replace(/^=?"([^"]*)"$/, '$1')
    .replace(/^'(?=[\d=+\-@])/, '');
  return NO_VALUE.test(value) ? '' : cleanName(value);
}

/** "King, Martin, Jr." becomes "Martin King, Jr.". */
export function firstNameFirst(name: string): string {
  const parts = name.split(',').flatMap((part) => part.trim() || []);
  const suffixes = parts.filter((part) => SUFFIX.test(part));
  const [last = '', ...given] = parts.filter((part) => !SUFFIX.test(part));
  return cleanName([[...given, last].join(' '), ...suffixes].join(', '));
}

function withinLimit(line: number, what: keyof typeof MAX_LENGTHS, value: string): string | undefined {
  if (value.length > MAX_LENGTHS[what])
    throw badLine(line, `The ${what} ${quoted(value)} is longer than ${MAX_LENGTHS[what]} characters.`);
  return value || undefined;
}

export function checkedEntry(line: number, name: string, studentId: string, email: string): Entry {
  if (/^\d[.,]\d+E\+\d+$/i.test(studentId))
    throw badLine(
      line,
      `A spreadsheet has rounded the student ID to ${quoted(studentId)}. Use the export as it was downloaded, or format that column as text.`,
    );
  const failed = [name, studentId, email].find((value) => FORMULA_ERROR.test(value));
  if (failed)
    throw badLine(
      line,
      `${quoted(failed)} holds a spreadsheet’s error in place of a value. Correct the formula.`,
    );
  const address = email.replace(/^mailto:/i, '');
  if (address && !isEmail(address))
    throw badLine(line, `${quoted(address)} is not an email address. Correct it, or leave it empty.`);
  return {
    line,
    name: withinLimit(line, 'name', name),
    studentId: withinLimit(line, 'student ID', studentId.normalize('NFKC').replace(/^(\d+)\.0$/, '$1')),
    email: withinLimit(line, 'email address', address),
  };
}
