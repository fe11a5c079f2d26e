// Slips in typing a lesson. Markdown makes something of any text, so the compiler would meet only their effects.
import type { Root } from 'mdast';
import type { Roles } from './directive-names';
import { directiveSlip } from './directive-slips';
import { fenceSlip } from './fence-slips';
import { linesOf, type Line, type Slip } from './lesson-lines';
import { nestingSlip } from './nesting-slips';
import { parseMarkdown } from './parse';
import { proseSlips } from './prose-slips';

export interface Slips {
  /** These change what the text around them is taken for, so they explain whatever else is wrong. */
  inStructure: Slip[];
  /** These may be harmless, and are the likely cause if the lesson does not compile. */
  suspects: Slip[];
  inProse: Slip[];
}

function checkboxSlip({ text }: Line): string | undefined {
  if (!/^[-*] *\[ *x? *\]/i.test(text) || /^[-*] +\[[ x]\]( |$)/i.test(text)) return undefined;
  return 'a choice starts with "- [ ] " or "- [x] ", with just those spaces';
}

function structureSlips(text: string, tree: Root, lines: Line[], roles: Roles): Slip[] {
  const fence = fenceSlip(text, tree);
  if (fence) return [fence];
  const mistyped = lines.flatMap((line, index) => {
    const message = directiveSlip(line, lines[index - 1], roles) ?? checkboxSlip(line);
    return message ? { line: line.number, message } : [];
  });
  if (mistyped.length > 0) return mistyped;
  const nesting = nestingSlip(lines, roles);
  return nesting ? [nesting] : [];
}

/** An unknown name may be that of a part which a new kind of question has. */
function suspectIn({ number: line, text, directive }: Line, roles: Roles): Slip | undefined {
  if (!directive) return undefined;
  const { name } = directive.node;
  // The indent of a directive is taken off each line in it, so replies no longer belong to their choices.
  if (name === 'choice' && text.startsWith(' '))
    return { line, message: 'this directive is indented. Start it at the left margin' };
  if (roles.has(name)) return undefined;
  const shown = `${/:+/.exec(text)?.[0]}${name}`;
  return { line, message: `"${shown}" is not a directive. Choose from: ${[...roles.keys()].join(', ')}.` };
}

export function findSlips(text: string, roles: Roles): Slips {
  const tree = parseMarkdown(text);
  const lines = linesOf(text, tree);
  return {
    inStructure: structureSlips(text, tree, lines, roles),
    suspects: lines.flatMap((line) => suspectIn(line, roles) ?? []),
    inProse: proseSlips(text, tree, lines),
  };
}
