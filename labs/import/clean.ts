import { InputError } from '../basics/errors';

/** Far more than "lspci -vv" prints for the largest server. */
const MOST_LINES = 100_000;

/** Takes off what terminals, mail and forums add: colour codes, quoting, odd spaces, control characters and blank lines. */
export function cleanLines(text: string): string[] {
  const lines = text
    .replace(/[\r\n\u2028\u2029]+/g, '\n')
    // An escape byte may be there, spelled out, replaced or lost.
    .replace(/(?:\^\[|\\e|\\033|\\x1b|␛)?\[[\d;]{1,12}m/g, ' ')
    .replace(/[^\P{Cc}\t\n]|[\u200b\ufeff\ufffd]/gu, '')
    .replaceAll('&nbsp;', ' ')
    .replace(/[^\S\n]+/g, ' ')
    .split('\n', MOST_LINES + 1);
  if (lines.length > MOST_LINES)
    throw new InputError('too-large', 'The text has over 100,000 lines, which is the limit.');
  return lines.map((line) => line.replace(/^[> ]+/, '').trimEnd()).filter(Boolean);
}
