// Parsing Markdown and YAML would be most of the lab's start-up, so the build saves the parse of each file that it ships.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { savedParses } from '../basics/paths';

/** A parse is named by its text's hash, so an edited file simply has none. */
export const parseFileOf = (text: string) =>
  `${createHash('sha256').update(text).digest('hex').slice(0, 32)}.json`;

export function savedParse(text: string): unknown {
  const file = join(savedParses, parseFileOf(text));
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}
