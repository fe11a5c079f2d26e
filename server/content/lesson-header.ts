// The YAML between a lesson's two "---" lines.
import type { RootContent } from 'mdast';
import { z } from 'zod';
import { slug } from '../../labs/basics/schemas';
import { ContentError } from '../files/read-text';
import { lineOfKey, parseYaml, yamlWarnings } from '../files/yaml';
import { LINE_END } from '../markdown/lesson-lines';
import { plainTextSlip } from '../markdown/prose-slips';

const headerSchema = z.strictObject({
  version: z.literal(1, 'this lab reads lessons of "version: 1"'),
  title: z.string().min(1),
  summary: z.string().min(1),
  module: slug.default('more'),
  order: z.number().default(0),
  minutes: z.int().min(1).max(240),
  objectives: z.array(z.string()).min(1),
  hideFindings: z.boolean().optional(),
  map: z.literal('one-gpu').optional(),
});
/** It follows the opening "---". */
const FIRST_LINE = 2;

const isRule = (line: string) => line.trimEnd() === '---';
const looksLikeRule = (line: string) => /^[-–—_=\s]+$/.test(line) && line.trim() !== '';

/** As "line: cause". */
function whyNoHeader(text: string): string {
  const lines = text.split(LINE_END);
  if (!isRule(lines[0] ?? '')) {
    const first = lines.findIndex((line) => line.trim() !== '');
    if (lines[first]?.trim() === '---')
      return '1: a lesson starts with "---" at the very top. Remove the blank lines or spaces before it';
    return '1: a lesson starts with its title and summary, between two "---" lines. Make this first line "---"';
  }
  const end = lines.findIndex((line, index) => index > 0 && (line.trim() === '' || looksLikeRule(line)));
  if (looksLikeRule(lines[end] ?? ''))
    return `${end + 1}: the line that closes the header must be just "---", at the left margin`;
  const place = end < 0 ? 'after it' : `after line ${end}`;
  return `1: the header that opens here is never closed. Put a line of "---" ${place}`;
}

export function readHeader(head: RootContent | undefined, text: string, file: string) {
  // An unclosed header runs on to any "---" that is further down.
  if (head?.type !== 'yaml' || /^(::run[[{]|:::+\w)/m.test(head.value))
    throw new ContentError([`${file}:${whyNoHeader(text)}`]);
  const header = parseYaml(headerSchema, head.value, file, FIRST_LINE);
  const where = (...path: PropertyKey[]) => `${file}:${lineOfKey(head.value, path) + FIRST_LINE - 1}`;

  function warningOf(value: string, what: string, ...path: PropertyKey[]): string[] {
    const message = plainTextSlip(value, what);
    return message ? [`${where(...path)}: ${message}`] : [];
  }
  const warnings = [
    ...yamlWarnings(head.value, file, FIRST_LINE),
    ...warningOf(header.title, 'a title', 'title'),
    ...warningOf(header.summary, 'a summary', 'summary'),
    ...header.objectives.flatMap((value, index) => warningOf(value, 'an objective', 'objectives', index)),
  ];
  const moduleLine = head.value.split(LINE_END).findIndex((line) => /^\W*module\W*:/.test(line));
  return { header, warnings, moduleWhere: `${file}:${moduleLine + FIRST_LINE}` };
}
