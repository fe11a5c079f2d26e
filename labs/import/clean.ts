import { InputError } from '../basics/errors';

/** Far more than "lspci -vv" prints for the largest server. */
const MAX_LINES = 100_000;

const LINE_BREAKS = /[\r\n\u2028\u2029]+/g;
/** The escape byte that starts one may be there, spelled out, replaced or lost. */
const COLOUR_CODES = /(?:\^\[|\\e|\\033|\\x1b|␛)?\[[\d;]{1,12}m/g;
/** Control characters other than tab and newline, zero-width spaces, byte-order marks and replacement characters. */
const INVISIBLES = /[^\P{Cc}\t\n]|[\u200b\ufeff\ufffd]/gu;
const SPACES = /[^\S\n]+/g;
const QUOTING = /^[> ]+/;

/** Takes off what terminals, mail and forums add. Words are left one space apart, and no line is blank. */
export function cleanLines(text: string): string[] {
  const lines = text
    .replace(LINE_BREAKS, '\n')
    .replace(COLOUR_CODES, ' ')
    .replace(INVISIBLES, '')
    .replaceAll('&nbsp;', ' ')
    .replace(SPACES, ' ')
    .split('\n', MAX_LINES + 1);
  if (lines.length > MAX_LINES)
    throw new InputError('too-large', 'The text has over 100,000 lines, which is the limit.');
  return lines.map((line) => line.replace(QUOTING, '').trimEnd()).filter(Boolean);
}
