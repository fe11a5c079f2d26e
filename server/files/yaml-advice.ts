// Text that has one of YAML's own marks in it, and no quotes. Most of an author's mistakes in YAML are of this kind.
import { visit, type Document } from 'yaml';

export type Problem = [offset: number, cause: string];

const LONGEST_EXAMPLE = 100;
/** Indentation, the dashes of lists, and a key. */
const LEAD = /^ *(?:- +)*(?:[\w.-]+: +)?/;

export function restOfLine(text: string, offset: number): string {
  const end = text.indexOf('\n', offset);
  return text.slice(offset, end < 0 ? undefined : end).trimEnd();
}

export const lineStart = (text: string, offset: number) =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;

export function putInQuotes(value: string): string {
  if (value.length > LONGEST_EXAMPLE) return 'Put the whole text in quotes';
  const quoted = /["\\]/.test(value) ? `'${value.replaceAll("'", "''")}'` : `"${value}"`;
  return `Put the whole text in quotes: ${quoted}`;
}

/** Why YAML would not read this as text, with the cure. */
export function whyNotText(value: string): string | undefined {
  if (/^[“‘„].*[”’“]$/.test(value))
    return `YAML does not take curly quotes for quotes. ${putInQuotes(value.slice(1, -1))}`;
  const [mark] = /^([-?](?= )|[*&!@`%|>#,"'[\]{}])/.exec(value) ?? [];
  if (mark) return `YAML gives a meaning to the ${mark} that starts this text. ${putInQuotes(value)}`;
  if (/:(\s|$)/.test(value))
    return `YAML takes a colon in this text for the end of a key. ${putInQuotes(value)}`;
  return undefined;
}

/** For the value on this line, unless that is rightly in brackets or quotes, and the fault is further in. */
export function adviceOnLine(text: string, offset: number): Problem | undefined {
  const start = lineStart(text, offset);
  const value = restOfLine(text, start).replace(LEAD, '');
  const isEnclosed = /^(\[.*\]|\{(?!\{).*\}|"[^"]*"|'[^']*')(,| +#.*)?$/.test(value.slice(0, 1000));
  const isAnchored = /^&[\w-]+( +[[{].*)?$/.test(value);
  if (!isEnclosed && /^\{ *\w+: .*\}/.test(value))
    return [
      start,
      'nothing may follow the "}" that closes these fields. Remove it, or add the "{" that is missing',
    ];
  const cause = isEnclosed || isAnchored ? undefined : whyNotText(value);
  return cause ? [start, cause] : undefined;
}

/** Text that is valid YAML, and loses a part of itself without a word. */
export function lostText(document: Document, text: string): Problem[] {
  const problems: Problem[] = [];
  const aliases = new Set(text.match(/(?<=\*)[^\s,[\]{}]+/g));
  visit(document, {
    Scalar(key, { type, value, range, anchor, tag }) {
      if (key === 'key' || type !== 'PLAIN' || typeof value !== 'string' || !range) return;
      if (/^ #[^\s#]/.test(text.slice(range[1], range[1] + 3))) {
        const cure = putInQuotes(value + restOfLine(text, range[1]));
        problems.push([range[1], `YAML takes "#" for the start of a comment, so the rest is lost. ${cure}`]);
      }
      const mark = anchor && !aliases.has(anchor) ? `&${anchor}` : tag;
      if (mark && /^[&!]/.test(mark))
        problems.push([
          range[0],
          `YAML takes "${mark}" for a label, so that is lost. ${putInQuotes(`${mark} ${value}`)}`,
        ]);
    },
  });
  return problems;
}
