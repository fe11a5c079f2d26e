import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import type { z } from 'zod';
import { messageOf } from '../../labs/basics/errors';
import { describeIssue } from '../../labs/basics/schemas';
import { firstTabIndent, withPlainSpacing, withSpacesForTabs } from './pasted-text';
import { parseAllowingQuotes } from './quoted-values';
import { ContentError } from './read-text';
import { savedParse } from './saved-parses';

const MAX_PROBLEMS = 10;

/** Where an issue's path leads, or as near as the document gets: a missing key points at its parent. */
function offsetOf(document: Document, issue: z.core.$ZodIssue): number {
  for (let depth = issue.path.length; depth >= 0; depth--) {
    const node = document.getIn(issue.path.slice(0, depth), true);
    if (!isNode(node)) continue;
    const stray = issue.code === 'unrecognized_keys' && isMap(node) ? node.items.map(({ key }) => key) : [];
    const key = stray
      .filter(isScalar)
      .find(({ value }) => 'keys' in issue && issue.keys.includes(String(value)));
    return (key ?? node).range?.[0] ?? 0;
  }
  return 0;
}

function documentOf(text: string) {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  return { document, lineCounter, tabAt: firstTabIndent(text) };
}

function readDocument(text: string) {
  const plain = withPlainSpacing(text);
  const asWritten = documentOf(plain);
  if (asWritten.document.errors.length === 0 || asWritten.tabAt < 0) return asWritten;
  const spaced = documentOf(withSpacesForTabs(plain));
  return spaced.document.errors.length === 0 ? spaced : asWritten;
}

/** Reads YAML against a schema. `firstLine` is where the text starts in its file. */
export function parseYaml<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  file: string,
  firstLine = 1,
) {
  const saved = savedParse(text);
  const shipped = saved === undefined ? undefined : schema.safeParse(saved);
  if (shipped?.success) return shipped.data;

  const { document, lineCounter, tabAt } = readDocument(text);
  const fail = (problems: [offset: number, cause: string][]) =>
    new ContentError(
      problems
        .slice(0, MAX_PROBLEMS)
        .map(([offset, cause]) => `${file}:${lineCounter.linePos(offset).line + firstLine - 1}: ${cause}`),
    );
  if (document.errors.length > 0) {
    if (tabAt >= 0) throw fail([[tabAt, 'this line is indented with a tab, and YAML takes only spaces']]);
    throw fail(document.errors.map(({ pos, message }) => [pos[0], `this is not valid YAML: ${message}`]));
  }
  if (!isMap(document.contents))
    throw fail([[0, 'expected lines of "key: value", starting with "version: 1"']]);

  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw fail([[0, messageOf(error)]]);
  }
  const parsed = parseAllowingQuotes(schema, data);
  if (!parsed.success)
    throw fail(parsed.error.issues.map((issue) => [offsetOf(document, issue), describeIssue(issue)]));
  return parsed.data;
}
