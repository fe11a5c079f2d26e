// The cause of a syntax error in YAML. The parser's own message tells where it gave up, which may be lines further on.
import { isCollection, isPair, isScalar, visit, type Document, type Node, type YAMLError } from 'yaml';
import { adviceOnLine, lineStart, restOfLine, type Problem } from './yaml-advice';
import { startOf } from './yaml-tree';

const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '[': ']', '{': '}' };

const CAUSES: Partial<Record<YAMLError['code'], string>> = {
  BAD_DQ_ESCAPE: 'between double quotes a backslash has a meaning. Put the text in single quotes',
  BLOCK_IN_FLOW: 'either a comma is missing between two fields here, or a text that has a colon needs quotes',
  MULTIPLE_DOCS: 'a line of "---" starts a second document, and the lab reads one. Remove it',
};

const writtenAs = (node: Node, text: string) => text.slice(startOf(node), node.range?.[1]).trimEnd();

/** Whether its last bracket is really that of a list or a set of fields inside it. */
function endsWithItsLastItem(node: Node, text: string): boolean {
  const item = isCollection(node) ? node.items.at(-1) : undefined;
  const last = isPair(item) ? (item.value ?? item.key) : item;
  const endOf = (one: Node) => startOf(one) + writtenAs(one, text).length;
  return isCollection(last) && endOf(last) >= endOf(node);
}

/** The innermost quote or bracket that is not closed, of those that open before `offset`. */
function unclosed(document: Document, text: string, offset: number): Problem | undefined {
  let found: Problem | undefined;
  visit(document, {
    Value(_, node) {
      if (startOf(node) > offset) return visit.BREAK;
      const isEnclosed = isScalar(node) ? node.type?.startsWith('QUOTE') : node.flow;
      const written = isEnclosed ? writtenAs(node, text) : '';
      const opener = written.charAt(0);
      const closer = CLOSERS[opener];
      if (!closer || (written.length > 1 && written.endsWith(closer) && !endsWithItsLastItem(node, text)))
        return undefined;
      const cure = /[”’]$/.test(restOfLine(text, startOf(node)))
        ? 'The quote at its end is curly: type a straight one'
        : `End it with ${closer} or, if it is part of a text, put the whole text in quotes`;
      found = [startOf(node), `the ${opener} here is never closed. ${cure}`];
      return undefined;
    },
  });
  return found;
}

function missingMark(text: string, offset: number, code: YAMLError['code']): Problem | undefined {
  const start = lineStart(text, offset);
  const line = restOfLine(text, start);
  const [, key] = /^[ -]*([a-z]\w*):[^\s/]/i.exec(line) ?? [];
  if (key) return [start, `put a space after the colon of "${key}:"`];
  if (/^ *-[a-z{]/i.test(line)) return [start, 'put a space after the "-" that starts an item of a list'];
  if (/^ *[a-z](\w* [[{&'"]|[^:]*$)/i.test(line))
    return [
      start,
      'this line has no "key: value". Add the colon or, if it goes on from the line above, indent it more',
    ];
  if (code === 'MULTILINE_IMPLICIT_KEY' && /^ *- [a-z][^:]*$/i.test(line))
    return [
      start,
      'either a colon is missing here, or this is a text with a colon further down, and needs quotes',
    ];
  return undefined;
}

/** The lines with something on them: the one before the error's, the error's own, and the next. */
function linesAround(text: string, offset: number) {
  const lines = [...text.matchAll(/^( *)[^\s#].*/gm)].map(({ index, 0: line, 1: spaces = '' }) => ({
    start: index,
    indent: spaces.length,
    line,
  }));
  const index = lines.findIndex(({ start, line }) => start + line.length >= offset);
  return { first: lines[0], before: lines[index - 1], own: lines[index], next: lines[index + 1] };
}

function misaligned(text: string, offset: number, code: YAMLError['code']): Problem | undefined {
  const { first, before, own, next } = linesAround(text, offset);
  if (!own) return undefined;
  if (
    code === 'BLOCK_AS_IMPLICIT_KEY' &&
    next &&
    next.indent > own.indent &&
    /^ *[^-:]+:(\s|$)/.test(next.line)
  ) {
    const cure = 'If it is a key, line it up with the others. If it is text, put the whole text in quotes';
    return [next.start, `this line is indented more than the one above, and has a colon. ${cure}`];
  }
  if (!before || before.indent === own.indent) return undefined;

  const cure = 'Give the keys or items of one level the same indent';
  // Indents are mostly even, and a file starts with none.
  if (own.indent % 2 === 0 && (before.indent % 2 === 1 || (before === first && before.indent > 0)))
    return [before.start, `this line is not lined up with the one below it. ${cure}`];
  const opensLevel = own.indent > before.indent && /(:|&\S+)\s*$/.test(before.line);
  const returnsToLevel = own.indent < before.indent && code !== 'BAD_INDENT' && !/^ *- /.test(own.line);
  if (opensLevel || returnsToLevel) return undefined;
  return [own.start, `this line is not lined up with the one above it. ${cure}`];
}

/** It takes only the first error, since the later ones mostly follow from that. */
export function syntaxProblem(document: Document, text: string, { code, pos, message }: YAMLError): Problem {
  const [offset] = pos;
  const open = unclosed(document, text, offset);
  if (open) return open;
  const cause = CAUSES[code];
  if (cause) return [offset, cause];
  if (/Unexpected flow-\w+-end/.test(message))
    return [
      offset,
      `this ${text.charAt(offset)} closes nothing. Remove it, or add the bracket that opens it`,
    ];
  const advice =
    missingMark(text, offset, code) ??
    (code === 'BAD_INDENT' ? undefined : adviceOnLine(text, offset)) ??
    misaligned(text, offset, code);
  return advice ?? [offset, `this is not valid YAML: ${message}`];
}
