// A lesson line by line, as its author sees it. Markdown has no errors, so a slip shows only by comparing the lines
// with what was made of them.
import type { Code, Nodes, Parents, Root } from 'mdast';
import type { ContainerDirective, LeafDirective } from 'mdast-util-directive';

export interface Slip {
  /** From 1. */
  line: number;
  message: string;
}

export interface Line {
  number: number;
  /** Code, formulas and links are blanked out, since what they hold is not Markdown. */
  text: string;
  /** The directive that Markdown found on this line. */
  directive?: { node: ContainerDirective | LeafDirective; parent: Parents };
}

export const LINE_END = /\r\n?|\n/;
const BLANKED = new Set(['yaml', 'code', 'math', 'inlineCode', 'inlineMath', 'link', 'image']);

export const lineOf = (node: Nodes) => node.position?.start.line ?? 1;
export const lineEndsIn = (text: string) => text.split(LINE_END).length - 1;
/** A position for a node that the lab makes. */
export const onLine = (line: number) => ({ start: { line, column: 1 }, end: { line, column: 1 } });
export const sourceOf = ({ position }: Nodes, text: string) =>
  text.slice(position?.start.offset, position?.end.offset);

export const isFenced = (code: Code, text: string) => /^(```|~~~)/.test(sourceOf(code, text));

/** Every node, in the order of the text. It is quicker than `visit`, which matters at start-up. */
export function eachNode(parent: Parents, see: (node: Nodes, parent: Parents) => void): void {
  for (const node of parent.children) {
    see(node, parent);
    if ('children' in node) eachNode(node, see);
  }
}

const blanked = (text: string) => text.replace(/[^\r\n]+/g, '…');

/** A directive that was indented by mistake becomes code, so it is left in. */
function blankedIndentedCode(text: string): string {
  return text.replace(/[^\r\n]+/g, (line) => (/^\s*:(:[:\s]|:(run|test)\b)/.test(line) ? line : '…'));
}

export function linesOf(text: string, tree: Root): Line[] {
  const directives = new Map<number, Line['directive']>();
  let shown = '';
  let done = 0;
  eachNode(tree, (node, parent) => {
    if (node.type === 'containerDirective' || node.type === 'leafDirective')
      directives.set(lineOf(node), { node, parent });
    const start = node.position?.start.offset ?? -1;
    if (!BLANKED.has(node.type) || start < done) return;
    const source = sourceOf(node, text);
    const isIndentedCode = node.type === 'code' && !isFenced(node, text);
    shown += text.slice(done, start) + (isIndentedCode ? blankedIndentedCode(source) : blanked(source));
    done = start + source.length;
  });
  return (shown + text.slice(done))
    .split(LINE_END)
    .map((line, index) => ({ number: index + 1, text: line, directive: directives.get(index + 1) }));
}
