import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../server/basics/paths';

/** The files that the guide to authoring has its reader save, by path. */
export const GUIDE_FILES = Object.fromEntries(
  [...readFileSync(join(root, 'docs/authoring.md'), 'utf8').matchAll(/^````\w+ (\S+)\n(.*?)^````$/gms)].map(
    ([, path, text]) => [path, text],
  ),
);

/** The line, from 1, on which these words first stand. */
export function lineWith(text, words) {
  if (!text.includes(words)) throw new Error(`The text does not have ${words}`);
  return text.slice(0, text.indexOf(words)).split('\n').length;
}
