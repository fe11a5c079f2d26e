// The lab lists no directives, so they are read from the own lesson, once the lab has accepted it.
// content.test.ts shows that the lab would refuse one that it did not know.
import { readText } from '../releases';
import { command } from './commands';

const DIRECTIVE = /^:{2,}([a-z-]+)(?:\[.*?\])?(?:\{(.*)\})?$/;

/** Gives nothing for a line that is no directive. */
export function directiveOn(line) {
  const [, name, inBraces = ''] = DIRECTIVE.exec(line) ?? [];
  if (!name) return undefined;
  const attributes = inBraces.replace(/=("[^"]*"|\S*)/g, '').match(/\S+/g) ?? [];
  return { name, attributes };
}

export async function directives(names, release) {
  await command(['list', '--content', release.content]);
  for (const line of readText(release.lesson).split('\n')) {
    const directive = directiveOn(line);
    if (!directive) continue;
    names.add('directives', directive.name);
    for (const attribute of directive.attributes) names.add(`attributes of ${directive.name}`, attribute);
  }
}
