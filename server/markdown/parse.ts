import type { Root, RootContent } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import remarkDirective from 'remark-directive';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import remarkMath from 'remark-math';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { Recent } from '../basics/recent';
import { savedParse } from '../files/saved-parses';

export const markdown = unified()
  .use(remarkParse)
  .use(remarkFrontmatter)
  .use(remarkGfm)
  .use(remarkMath)
  .use(remarkDirective);

/** As JSON, since compiling rewrites a tree. A lesson is compiled once for each student's variant. */
const recentParses = new Recent<string>(50);

export function parseMarkdown(text: string): Root {
  const saved = savedParse(text);
  if (saved) return saved as Root;
  const json = recentParses.get(text) ?? JSON.stringify(markdown.parse(text));
  recentParses.set(text, json);
  return JSON.parse(json) as Root;
}

/** What starts a line, as an indent or the mark of a heading or an item; and a directive's attributes. */
const SPACES_THAT_MATTER =
  /^[ \u00a0]*((#+|[-*+]|\d+\.)[ \u00a0]+(\[[x \u00a0]\][ \u00a0])?)?|(?<=^::.*)\{.*\}[ \u00a0]*$/gm;

/** Text copied from a web page has no-break spaces, which Markdown does not take for spaces. Those in prose stay. */
export function withPlainSpaces(text: string): string {
  if (!text.includes('\u00a0')) return text;
  return text.replace(SPACES_THAT_MATTER, (found) => found.replaceAll('\u00a0', ' '));
}

export const isContainer = (node: RootContent, name: string): node is ContainerDirective =>
  node.type === 'containerDirective' && node.name === name;
