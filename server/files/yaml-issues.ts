// Where in a YAML file each of a schema's issues is, and what its author can do about it.
import { isCollection, isMap, isScalar, isSeq, type Pair } from 'yaml';
import type { z } from 'zod';
import { unique } from '../../labs/basics/lists';
import { describeIssue } from '../../labs/basics/schemas';
import { putInQuotes, restOfLine, whyNotText, type Problem } from './yaml-advice';
import { startOf } from './yaml-tree';

type Issue = z.core.$ZodIssue;

/** Finding an issue's place takes a search, so no more are looked at than could be shown. */
const MAX_ISSUES = 50;

interface Place {
  offset: number;
  node: unknown;
  /** The path leads nowhere, and this is the nearest parent. */
  isAbsent?: boolean;
}

const nameOf = ({ key }: Pair) => (isScalar(key) ? key.value : undefined);

/** Looks too in what "<<" merges in, whose name is a symbol. */
function pairIn(node: unknown, name: string): Pair | undefined {
  if (!isMap(node)) return undefined;
  const own = node.items.find((pair) => String(nameOf(pair)) === name);
  if (own) return own;
  const merged = node.items.filter((pair) => typeof nameOf(pair) === 'symbol');
  const sources = merged.flatMap(({ value }) => (isSeq(value) ? value.items : [value]));
  return sources.map((source) => pairIn(source, name)).find(Boolean);
}

export function placeOf(root: unknown, path: PropertyKey[]): Place {
  let place: Place = { offset: startOf(root), node: root };
  for (const key of path) {
    const item = isSeq(place.node) ? place.node.items[Number(key)] : undefined;
    const pair = pairIn(place.node, String(key));
    if (!item && !pair) return { ...place, isAbsent: true };
    place = pair ? { offset: startOf(pair.key), node: pair.value } : { offset: startOf(item), node: item };
  }
  return place;
}

/** For a value that had to be text, and that YAML read as something else. */
function adviceToQuote(node: unknown, text: string): string | undefined {
  if (isScalar(node) && node.value !== null) return putInQuotes(node.source ?? '');
  if (isCollection(node) && !node.flow && (isSeq(node) || node.items.length > 1)) return undefined;
  const written = isCollection(node) && node.flow ? text.slice(startOf(node), node.range?.[1]) : undefined;
  return node ? whyNotText(written ?? restOfLine(text, startOf(node)).trim()) : undefined;
}

function strayKeyProblem(issue: z.core.$ZodIssueUnrecognizedKeys, place: Place, missing: Issue[]): Problem {
  const pair = pairIn(place.node, issue.keys[0] ?? '');
  const offset = pair ? startOf(pair.key) : place.offset;
  const cause = describeIssue(issue);
  const names = unique(missing.map(({ path }) => `"${String(path.at(-1))}"`));
  if (names.length > 0)
    return [offset, `${cause}, and ${names.join(', ')} ${names.length > 1 ? 'are' : 'is'} missing`];
  if (pair?.value === null && isMap(place.node) && place.node.flow)
    return [
      offset,
      `${cause}. Between braces, a key needs ": " after it, and a text that has a comma needs quotes`,
    ];
  return [offset, cause];
}

function valueProblem(issue: Issue, { offset, node, isAbsent }: Place, text: string): Problem {
  const cause = describeIssue(issue);
  if (issue.code !== 'invalid_type' && issue.code !== 'invalid_value') return [offset, cause];
  if (isAbsent) {
    const hint = issue.message === 'is missing' ? '' : ` (${issue.message})`;
    return [offset, describeIssue({ ...issue, message: `is missing${hint}` })];
  }
  const expected = issue.code === 'invalid_type' ? issue.expected : undefined;
  if (expected === 'array') {
    const isEmpty = isScalar(node) && node.value === null;
    return [isEmpty ? offset : startOf(node), `${cause}. Start each item on a line of its own, with "- "`];
  }
  const advice = expected === 'string' && !cause.includes('quotes') ? adviceToQuote(node, text) : undefined;
  return [offset, advice ? `${cause}. ${advice}` : cause];
}

export function schemaProblems(allIssues: Issue[], root: unknown, text: string): Problem[] {
  const issues = allIssues.slice(0, MAX_ISSUES).map((issue) => ({ issue, place: placeOf(root, issue.path) }));
  // A misspelt key is both unknown and missing, and is one mistake.
  const withStrayKeys = issues
    .filter(({ issue }) => issue.code === 'unrecognized_keys')
    .map(({ place }) => place.node);
  const missingFrom = (node: unknown) =>
    issues.filter(({ place }) => place.isAbsent && place.node === node).map(({ issue }) => issue);

  const problems: Problem[] = [];
  // One problem for each value, however many checks it fails, and however many aliases repeat it.
  const seen = new Set<string>();
  for (const { issue, place } of issues) {
    const isStray = issue.code === 'unrecognized_keys';
    if (!isStray && withStrayKeys.includes(place.node)) continue;
    const start = place.node ? startOf(place.node) : place.offset;
    const key = `${start} ${place.isAbsent ? String(issue.path.at(-1)) : ''}`;
    if (seen.has(key)) continue;
    seen.add(key);
    problems.push(
      isStray ? strayKeyProblem(issue, place, missingFrom(place.node)) : valueProblem(issue, place, text),
    );
  }
  return problems;
}
