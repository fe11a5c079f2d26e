// The headers that a text names in #include lines, whether or not an #if would skip them.

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*(?:<([^>\n]+)>|"([^"\n]+)")/gm;

export function includesOf(text: string): string[] {
  return [...text.matchAll(INCLUDE)].map(([, angled, quoted]) => angled ?? quoted ?? '');
}
