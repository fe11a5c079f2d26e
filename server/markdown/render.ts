// Markdown to HTML. Mathematics, highlighting and SVG are slow to load, so this module is imported on demand.
import type { Element, ElementContent } from 'hast';
import type { Code, Root, RootContent } from 'mdast';
import rehypeKatex from 'rehype-katex';
import rehypeStringify from 'rehype-stringify';
import remarkRehype from 'remark-rehype';
import remarkSmartypants from 'remark-smartypants';
import { unified } from 'unified';
import { visit } from 'unist-util-visit';
import type { Drawing } from './figures';
import { brokenFormulas } from './formulas';
import { highlightToTree } from './highlight';
import type { Slip } from './lesson-lines';
import { inlineSvg } from './svg-inline';

const highlightCode = (_state: unknown, { value, lang }: Code) =>
  highlightToTree(value, lang ?? 'text').children as ElementContent[];

const inlineDrawing = (_state: unknown, drawing: Drawing) => inlineSvg(drawing);

const SPACE_BEFORE_UNIT = /(\d)\s(?=(?:[kKMGT]i?B|GT|[mµn]?s)\b|×\d)/g;

/** A plugin that keeps a number on one line with its unit. */
const bindUnits = () => (tree: Root) =>
  visit(tree, 'text', (text) => {
    text.value = text.value.replace(SPACE_BEFORE_UNIT, '$1\u00a0');
  });

const processor = unified()
  .use(bindUnits)
  .use(remarkSmartypants, { dashes: false })
  .use(remarkRehype, { handlers: { code: highlightCode, drawing: inlineDrawing } })
  // Its remarks on what LaTeX would do otherwise go to the terminal, with no file or line.
  .use(rehypeKatex, { strict: 'ignore' })
  .use(rehypeStringify);

/** A broken formula is shown in red, as it was typed. */
export function render(children: RootContent[], onBrokenFormula?: (slip: Slip) => void): string {
  const root: Root = { type: 'root', children };
  if (onBrokenFormula) brokenFormulas(root).forEach((slip) => onBrokenFormula(slip));
  const tree = processor.runSync(root);
  // What may scroll sideways on a phone must be reachable by keyboard.
  visit(tree, 'element', (element: Element) => {
    if (element.tagName === 'table' || String(element.properties.className).includes('katex-display')) {
      element.properties.tabIndex = 0;
    }
  });
  return processor.stringify(tree);
}
