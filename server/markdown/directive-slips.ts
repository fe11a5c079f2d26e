// What is mistyped in a line that was meant to open or close a directive.
import { attributeSlip } from './attribute-slips';
import { isOneLine, type Roles } from './directive-names';
import type { Line } from './lesson-lines';

/** Indentation, and the marks of a quotation or a list; colons; a name; and the rest. */
const PARTS = /^([\s>]*(?:[-*+] +|\d+[.)] +)?)(:[:\s]*|)([a-z][\w-]*|)(.*)$/is;
/** At this depth Markdown takes a line for code. */
export const CODE_INDENT = 4;

export interface TypedLine {
  indent: number;
  /** With any spaces among them, or before the name. */
  colons: string;
  name: string;
  rest: string;
}

export function partsOf({ text }: Line): TypedLine {
  const [, prefix = '', colons = '', name = '', rest = ''] = PARTS.exec(text.trimEnd()) ?? [];
  return { indent: prefix.replaceAll('\t', ' '.repeat(CODE_INDENT)).length, colons, name, rest };
}

export const isClosing = ({ colons, name, rest }: TypedLine) => /^:{3,}$/.test(colons + name + rest);

/** With fewer than two colons, a line could as well be prose. */
function isMeantAsDirective({ colons, name, rest }: TypedLine, roles: Roles): boolean {
  if (/^:\s*:/.test(colons)) return true;
  if (!roles.has(name)) return false;
  return colons ? /^\s*([[{]|$)/.test(rest) : /^(\[[^\]]*\])?\{\w+=/.test(rest);
}

function slipInColons({ colons, name }: TypedLine, roles: Roles): string | undefined {
  const count = colons.replace(/\s/g, '').length;
  if (isOneLine(name) && count !== 2)
    return `"${name}" takes exactly two colons, and no closing line. Write ::${name}`;
  if (roles.has(name) && !isOneLine(name) && count < 3)
    return `"${name}" takes three colons or more, and a closing line with as many. Write :::${name}`;
  if (count < colons.length)
    return `a directive has no space among its colons, or before its name. Write ${':'.repeat(count)}${name}`;
  return undefined;
}

/** `rest` is all that follows the name. */
function slipAfterName({ colons, name, rest }: TypedLine): string | undefined {
  const [, title = '', after = ''] = /^(\[.*\](?=\s*\{|$)|\[[^\]]*\]|)(.*)$/s.exec(rest) ?? [];
  if (title.split('[').length > title.split(/\\\[|\]/).length) return 'a "[" in the title is never closed';
  if (after === '') return undefined;
  if (after.startsWith('{')) return attributeSlip(after);
  if (after.startsWith('[')) return 'the "[" is never closed. End the title with "]"';
  const [, bracket] = /^\s+([[{])/.exec(after) ?? [];
  if (bracket)
    return `remove the space before "${bracket}". Write ${colons}${name}${title && '[…]'}${bracket}…`;
  if (!title && /^[^[]*\]/.test(after)) return `the "[" is missing. Write ${colons}${name}[Title]`;
  if (/^=.*\}$/.test(after)) return 'the "{" is missing. Put it between the name and the first attribute';
  if (after.includes('=') && !after.includes('{'))
    return `attributes go between braces, with no space before them. Write ${colons}${name}${title && '[…]'}{…}`;
  return `only a [title] and then {attributes} may follow "${colons}${name}". Start the text on the next line`;
}

/** Of a line that is typed rightly, and that Markdown still took for something else. */
function whyUnread({ indent }: TypedLine, before: Line | undefined): string {
  if (indent >= CODE_INDENT)
    return 'this directive is indented, so it is taken for text or code. Start it at the left margin';
  if (before?.text.trim())
    return 'this directive is taken for part of the text above. Put a blank line before it';
  return 'this is not a well-formed directive. Write its attributes as {name=value name="two words"}';
}

function slipInOpening(line: Line, typed: TypedLine, before: Line | undefined, roles: Roles) {
  const slip = slipInColons(typed, roles) ?? slipAfterName(typed);
  if (slip) return slip;
  if (!line.directive) return whyUnread(typed, before);
  const role = roles.get(typed.name);
  if (line.directive.parent.type === 'listItem' && role && role !== 'box')
    return 'this directive is indented, so it is part of an item of a list. Start it at the left margin';
  return undefined;
}

function slipInText(text: string, roles: Roles): string | undefined {
  if (/[^:\s]\s*:{3,}$/.test(text.slice(-80).trimEnd())) return 'closing colons need a line of their own';
  const [, name = ''] = /[^:]::+([a-z-]+)[[{]/.exec(text) ?? [];
  return roles.has(name) ? `"${name}" is a directive, and needs a line of its own` : undefined;
}

export function directiveSlip(line: Line, before: Line | undefined, roles: Roles): string | undefined {
  if (!line.text.includes(':') && !line.text.includes('=')) return undefined;
  const typed = partsOf(line);
  const { colons, name, rest } = typed;
  if (isClosing(typed)) return undefined;
  if (!isMeantAsDirective(typed, roles)) return slipInText(line.text, roles);
  if (name + rest === '')
    return 'a closing line has as many colons as the line that opens its block, three or more, with no spaces';
  if (name === '' || (!roles.has(name) && /\s/.test(colons)))
    return "a closing line holds nothing but colons, and an opening one has the directive's name straight after them";
  return slipInOpening(line, typed, before, roles);
}
