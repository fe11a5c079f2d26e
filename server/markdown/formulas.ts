// Formulas that KaTeX cannot typeset. KaTeX is slow to load, so only render.ts imports this.
import katex from 'katex';
import type { Nodes, Root } from 'mdast';
import { messageOf } from '../../labs/basics/errors';
import { eachNode, lineEndsIn, lineOf, type Slip } from './lesson-lines';

function causeOf(error: unknown): string {
  const message = error instanceof katex.ParseError ? error.rawMessage : messageOf(error);
  if (/expected '\}'/i.test(message)) return 'a "{" is never closed';
  if (/got '\}'/.test(message)) return 'a "}" closes nothing';
  return message.replace('Undefined control sequence:', 'there is no command');
}

function slipIn(node: Nodes): Slip | undefined {
  const isDisplayed = node.type === 'math' || (node.type === 'code' && node.lang === 'math');
  if (!('value' in node) || !(isDisplayed || node.type === 'inlineMath')) return undefined;
  try {
    katex.renderToString(node.value, { displayMode: isDisplayed, strict: 'ignore', output: 'mathml' });
    return undefined;
  } catch (error) {
    const before = error instanceof katex.ParseError ? node.value.slice(0, error.position ?? 0) : '';
    const line = lineOf(node) + (isDisplayed ? 1 : 0) + lineEndsIn(before);
    const cure = isDisplayed ? 'Mend its TeX' : 'Mend its TeX, or write \\$ for a dollar sign';
    return { line, message: `this formula cannot be typeset: ${causeOf(error)}. ${cure}` };
  }
}

export function brokenFormulas(root: Root): Slip[] {
  const slips: Slip[] = [];
  eachNode(root, (node) => {
    const slip = slipIn(node);
    if (slip) slips.push(slip);
  });
  return slips;
}
