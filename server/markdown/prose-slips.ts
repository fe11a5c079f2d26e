// What was meant as a link, a cited fact or a formula, and would be shown as typed.
import type { Nodes, Root } from 'mdast';
import { eachNode, lineOf, sourceOf, type Line, type Slip } from './lesson-lines';

/** A price has no backslash or braces between its dollar signs. */
const FORMULA = /\$[^$]*(\\[a-z]|[_^]\{)[^$]*\$/i;
const TWO_PRICES = 'the text between two "$" here is taken for a formula. Write \\$ for a dollar sign';

/** As in "from $5 to $10". */
function isTwoPrices(node: Nodes, text: string): boolean {
  if (node.type !== 'inlineMath') return false;
  return /^\$\d.*\s\$\d$/s.test(
    text.slice(node.position?.start.offset, (node.position?.end.offset ?? 0) + 1),
  );
}

function slipInLine(text: string, runs: Set<string>): string | undefined {
  const [, scheme] = /\][\s(]*(term|lesson) ?:/.exec(text) ?? /\((term|lesson):[\w-]+\)/.exec(text) ?? [];
  if (scheme) return `this link is mistyped. Write [text](${scheme}:id), with no spaces after the text`;
  for (const [, run = '', fact] of text.matchAll(/(?<![{\\])\{ *([\w-]+)\.(\w+) *\}(?!\})/g)) {
    if (runs.has(run)) return `a cited fact takes two braces on each side. Write {{ ${run}.${fact} }}`;
  }
  if (/(?<!\\)\$/.test(text) && /\\[a-z]{2}/.test(text))
    return 'a "$" here has no partner. Put one on each side of the formula, or write \\$ for a dollar sign';
  return undefined;
}

/** For text that is never typeset, such as a title. */
export function plainTextSlip(text: string, what: string): string | undefined {
  if (FORMULA.test(text)) return `${what} is plain text, so it cannot hold a formula. Say it in words`;
  if (/\{\{\s*[\w-]+\.\w+\s*\}\}/.test(text))
    return `${what} is plain text, so it cannot cite a fact. Cite it in a paragraph`;
  return undefined;
}

function slipInTitle(node: Nodes, text: string): Slip[] {
  if (node.type !== 'leafDirective' && !(node.type === 'heading' && node.depth <= 2)) return [];
  const typed = node.children.map((child) => sourceOf(child, text)).join('');
  const message = plainTextSlip(typed, node.type === 'heading' ? 'a ## heading' : "a run's title");
  return message ? [{ line: lineOf(node), message }] : [];
}

export function proseSlips(text: string, tree: Root, lines: Line[]): Slip[] {
  const runs = new Set(['machine']);
  const prices: Slip[] = [];
  eachNode(tree, (node) => {
    if (isTwoPrices(node, text)) prices.push({ line: lineOf(node), message: TWO_PRICES });
    if (node.type === 'leafDirective' && node.attributes?.id) runs.add(node.attributes.id);
  });
  const inLines = lines.flatMap((line) => {
    const message = slipInLine(line.text, runs);
    return message ? { line: line.number, message } : [];
  });
  return [...tree.children.flatMap((node) => slipInTitle(node, text)), ...prices, ...inLines];
}
