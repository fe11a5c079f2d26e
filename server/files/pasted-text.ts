// Undoes what a web page, a chat or an editor does to a file. Every line keeps its number, for the sake of errors.

const FENCE = /^\ufeff?(```|~~~)/;

/** Of text with Markdown code fences, only the block that has a "version", or else the first. */
export function withoutFences(text: string): string {
  const lines = text.split(/\r\n?|\n/);
  const fences = lines.flatMap((line, index) => (FENCE.test(line) ? index : []));
  const blocks = fences.flatMap((opening, index) =>
    index % 2 === 0 ? { start: opening + 1, lines: lines.slice(opening + 1, fences[index + 1]) } : [],
  );
  const block = blocks.find((one) => /\bversion"? ?:/.test(one.lines.join('\n'))) ?? blocks[0];
  // A lone fence after the text closes a block whose opening was not copied.
  if (fences.length === 1 && !block?.lines.join('').trim()) return lines.slice(0, fences[0]).join('\n');
  return block ? '\n'.repeat(block.start) + block.lines.join('\n') : text;
}

/** Text copied from a web page has no-break spaces for indentation, and YAML's parser takes no bare CR for a line's end. */
export const withPlainSpacing = (text: string) => text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');

/** Where the first line that has a tab in its indentation starts, or -1. */
export const firstTabIndent = (text: string) => text.search(/^ *\t[ \t]*[^\s#]/m);

/** Where some lines start with tabs and others with spaces, a tab's width decides what is inside what, so they stay. */
export function withSpacesForTabs(text: string): string {
  if (/^ +[^\s#]/m.test(text)) return text;
  return text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}
