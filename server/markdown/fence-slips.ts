// A code block or a displayed formula that is not closed, and so takes in the text that follows it.
import type { Nodes, Root } from 'mdast';
import { at } from '../../labs/basics/lists';
import { eachNode, isFenced, LINE_END, lineOf, sourceOf, type Slip } from './lesson-lines';

interface Fenced {
  line: number;
  what: string;
  fence: string;
  /** What follows the fence on the opening line. */
  opening: string;
  /** The lines after the opening one. */
  lines: string[];
}

function fencedIn(node: Nodes, text: string): Fenced[] {
  if (node.type !== 'math' && !(node.type === 'code' && isFenced(node, text))) return [];
  const [first = '', ...lines] = sourceOf(node, text).trimEnd().split(LINE_END);
  const [, fence = '', opening = ''] = /^(`+|~+|\$+)(.*)/.exec(first) ?? [];
  return [
    {
      line: lineOf(node),
      what: node.type === 'math' ? 'formula' : 'code block',
      fence,
      opening: opening.trim(),
      lines: lines.map((line) => line.replace(/^[\s>]+/, '').trimEnd()),
    },
  ];
}

function isClosed({ fence, lines }: Fenced): boolean {
  return lines.length > 0 && at(lines, -1).startsWith(fence) && /^(`+|~+|\$+)$/.test(at(lines, -1));
}

/** A fence that names a language closes nothing, so the block runs on to the end of the next one. */
function holdsAnOpening({ what, fence, lines }: Fenced): boolean {
  return what === 'code block' && lines.some((line) => line.startsWith(fence) && /^(`+|~+)\w+$/.test(line));
}

const holdsProse = ({ what, lines }: Fenced) =>
  lines.some((line) => /^(:::|::run|## )/.test(line) || (what === 'formula' && line === ''));

function neverClosed({ line, what, fence }: Fenced): Slip {
  return {
    line,
    message: `the ${what} that opens here with ${fence} is never closed. End it with ${fence} on a line of its own`,
  };
}

/** Only the first, since every later fence is then read the wrong way round. */
export function fenceSlip(text: string, tree: Root): Slip | undefined {
  const blocks: Fenced[] = [];
  eachNode(tree, (node) => blocks.push(...fencedIn(node, text)));

  const broken = blocks.find((block) => !isClosed(block) || holdsAnOpening(block));
  if (broken) {
    // An earlier block may have been closed by the fence that was meant to open the next.
    const earlier = blocks.slice(0, blocks.indexOf(broken)).filter(({ what }) => what === broken.what);
    const wasMeantToClose = broken.opening === '' && !isClosed(broken);
    return neverClosed((wasMeantToClose ? earlier.find(holdsProse) : undefined) ?? broken);
  }
  const cutOff = blocks.find(({ what, opening }) => what === 'formula' && opening !== '');
  if (!cutOff) return undefined;
  return {
    line: cutOff.line,
    message: 'what follows $$ on this line is lost. Start the formula on the next line',
  };
}
