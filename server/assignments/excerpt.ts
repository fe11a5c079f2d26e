import type { Html } from '../../labs/lesson/lesson';

const LENGTH = 140;

/** A formula is rendered twice, and the copy for screen readers holds its source as well. */
const FORMULA_SOURCE = /<math[^]*?<\/math>/g;

/** The start of a prompt, as plain text. It reads only the content compiler's HTML, whose entities are all in hex. */
export function excerptOf(html: Html): string {
  const text = html
    .replace(FORMULA_SOURCE, '')
    .replace(/<lab-value[^>]*>/g, '…')
    .replace(/<[^>]*>/g, '')
    .replace(/&#x(\w+);/g, (_entity, hex: string) => String.fromCodePoint(Number.parseInt(hex, 16)))
    .replace(/\s+/g, ' ')
    .trim();
  return text.length <= LENGTH ? text : `${text.slice(0, text.lastIndexOf(' ', LENGTH))} …`;
}
