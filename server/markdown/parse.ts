import type { Root, RootContent } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import remarkDirective from 'remark-directive';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import remarkMath from 'remark-math';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { savedParse } from '../files/saved-parses';

export const markdown = unified()
  .use(remarkParse)
  .use(remarkFrontmatter)
  .use(remarkGfm)
  .use(remarkMath)
  .use(remarkDirective);

export const parseMarkdown = (text: string) => (savedParse(text) as Root | undefined) ?? markdown.parse(text);

export const isContainer = (node: RootContent, name: string): node is ContainerDirective =>
  node.type === 'containerDirective' && node.name === name;
