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

export const isContainer = (node: RootContent, name: string): node is ContainerDirective =>
  node.type === 'containerDirective' && node.name === name;
