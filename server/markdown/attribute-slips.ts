// What is mistyped between a directive's braces.

const QUOTED_VALUE = /=\s*("[^"]*"|'[^']*')/g;
const NUMBER_AND_UNIT = /(?:^|\s)(\w+)=([\d.]+ (?:[kKMGT]?i?B(?:\/s)?|[mµun]?s|%))(?=\s|$)/;

/** Markdown takes most of these for some other list of attributes, so they are looked for in any directive. */
function slipInList(list: string): string | undefined {
  if (/[^\s,],(\s|$)/.test(list))
    return 'attributes are set apart by spaces alone, and a list such as a,b has no spaces. Remove the comma, or the space after it';
  const [, withColon] = /(?:^|\s)(\w+):/.exec(list) ?? [];
  if (withColon) return `write ${withColon}=… with an equals sign, not a colon`;
  const [, name, quantity] = NUMBER_AND_UNIT.exec(list) ?? [];
  if (name) return `a value with a space in it needs quotes: ${name}="${quantity}"`;
  const [, empty] = /(?:^|\s)(\w+)=(\s*$|\s+\w+=)/.exec(list) ?? [];
  if (empty) return `"${empty}" has no value after its equals sign`;

  const seen = new Set<string>();
  for (const [, key = ''] of list.matchAll(/(?:^|\s)(\w+)=/g)) {
    if (seen.has(key)) return `"${key}" is given twice. Keep one`;
    seen.add(key);
  }
  const [, key, value] = /(?:^|\s)(\w+)=([^\s=<>]*[=<>]\S*)/.exec(list) ?? [];
  if (key)
    return `${key}=${value} lacks either a space between two attributes, or quotes round a value that holds =, < or >`;
  return undefined;
}

/** `typed` runs from the opening brace to the end of the line. */
export function attributeSlip(typed: string): string | undefined {
  const plain = typed.replace(QUOTED_VALUE, '=…');
  if (/[“”„‘’«»]/.test(plain) || /=\s*"[^"=]*”[\s}]/.test(typed))
    return 'the quotes here are curly, as a word processor makes them. Type straight ones: "';
  if (/["']/.test(plain))
    return 'a quote here has no partner. Put one on each side of the value, as in answer="12 GB"';
  if (plain.startsWith('{{')) return 'attributes go between single braces, as in {id=copy}';

  const end = plain.indexOf('}');
  if (end < 0) return 'the "{" is never closed. End the attributes with "}", on this same line';
  if (plain.slice(end + 1).trim()) return 'nothing may follow the "}". Start the text on the next line';
  if (/…\w/.test(plain)) return 'put a space after the closing quote, before the next attribute';
  return slipInList(plain.slice(1, end));
}
