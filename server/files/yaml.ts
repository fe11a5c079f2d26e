import { isMap, LineCounter, parseDocument, type Tags } from 'yaml';
import type { z } from 'zod';
import { messageOf } from '../../labs/basics/errors';
import { firstTabIndent, withoutFences, withPlainSpacing, withSpacesForTabs } from './pasted-text';
import { parseAllowingQuotes } from './quoted-values';
import { ContentError } from './read-text';
import { savedParse } from './saved-parses';
import { adviceOnLine, lostText, type Problem } from './yaml-advice';
import { placeOf, schemaProblems } from './yaml-issues';
import { syntaxProblem } from './yaml-syntax';
import { checkDepth, resolveAliases, YamlFault } from './yaml-tree';

const MAX_PROBLEMS = 10;

const OPTIONS = {
  merge: true,
  prettyErrors: false,
  // The parser's checks of keys are quadratic, in a map and in an "!!omap". `resolveAliases` has ours.
  uniqueKeys: false,
  resolveKnownTags: false,
  customTags: (tags: Tags) => tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':omap')),
};

function documentOf(text: string) {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  // A wrong file can have an error for each character, and their stack traces would be most of the work.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return { document: parseDocument(text, { ...OPTIONS, lineCounter }), text, lineAt };
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

type Parsed = ReturnType<typeof documentOf>;

function readDocument(text: string): Parsed {
  const asWritten = documentOf(withPlainSpacing(withoutFences(text)));
  if (asWritten.document.errors.length === 0) return asWritten;
  const spaced = withSpacesForTabs(asWritten.text);
  return spaced === asWritten.text ? asWritten : documentOf(spaced);
}

/** Throws `YamlFault`. */
function dataOf({ document, text }: Parsed): unknown {
  const [error] = document.errors;
  checkDepth(document.contents, error?.pos[0] ?? text.length);
  if (error) {
    const tabAt = firstTabIndent(text);
    if (tabAt >= 0)
      throw new YamlFault(tabAt, 'this line is indented with a tab, and YAML takes only spaces');
    throw new YamlFault(...syntaxProblem(document, text, error));
  }
  if (!isMap(document.contents))
    throw new YamlFault(0, 'expected lines of "key: value", starting with "version: 1"');
  resolveAliases(document.contents);
  try {
    return document.toJS();
  } catch (error) {
    throw new YamlFault(0, messageOf(error));
  }
}

function placed(problems: Problem[], { lineAt }: Parsed, file: string, firstLine: number): string[] {
  return problems
    .slice(0, MAX_PROBLEMS)
    .map(([offset, cause]) => `${file}:${lineAt(offset) + firstLine - 1}: ${cause}`);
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

  const parsed = readDocument(text);
  const fail = (problems: Problem[]) => new ContentError(placed(problems, parsed, file, firstLine));
  let data: unknown;
  try {
    data = dataOf(parsed);
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    const advice = error.mayBeText ? adviceOnLine(parsed.text, error.offset) : undefined;
    throw fail([advice ?? [error.offset, error.message]]);
  }
  const checked = parseAllowingQuotes(schema, data);
  if (!checked.success)
    throw fail(schemaProblems(checked.error.issues, parsed.document.contents, parsed.text));
  return checked.data;
}

/** Of a file that `parseYaml` has read: text that YAML drops without a word, as in "title: Lab #2". */
export function yamlWarnings(text: string, file: string, firstLine = 1): string[] {
  if (!/\s[#&!]\S/.test(text)) return [];
  const parsed = readDocument(text);
  return placed(lostText(parsed.document, parsed.text), parsed, file, firstLine);
}

/** The line, from 1, of the key or item at this path. */
export function lineOfKey(text: string, path: PropertyKey[]): number {
  const { document, lineAt } = readDocument(text);
  return lineAt(placeOf(document.contents, path).offset);
}
