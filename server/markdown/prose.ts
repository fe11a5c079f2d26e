// The lab's additions to ordinary Markdown: cited facts, glossary terms, links to lessons, and set-off boxes.
import type { Link, Nodes, PhrasingContent, Root, RootContent, Text } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import { SKIP, visit } from 'unist-util-visit';
import type { Html } from '../../labs/lesson/lesson';
import { problem, type LessonSource } from './source';

const BOXES: Record<string, { tag: string; labelTag: string }> = {
  deeper: { tag: 'details', labelTag: 'summary' },
  flow: { tag: 'figure', labelTag: 'figcaption' },
};

function withFacts(node: Text, source: LessonSource): PhrasingContent[] {
  return node.value.split(/(\{\{.*?\}\})/s).map((value): PhrasingContent => {
    const name = /^\{\{(.*)\}\}$/s.exec(value)?.[1]?.trim();
    if (name === undefined && /\{\{|\}\}/.test(value))
      source.complain(node, 'a "{{" and its "}}" do not pair up');
    const cited = name === undefined ? undefined : source.attempt(node, () => source.cite(name, node));
    if (!cited) return { type: 'text', value };
    const hProperties = { of: cited.fact.of, fact: cited.fact.name };
    return { type: 'emphasis', children: [], data: { hName: 'lab-value', hProperties } };
  });
}

function resolveLink(link: Link, { context: around }: LessonSource): void {
  const [, scheme, id = ''] = /^(term|lesson):(.*)$/.exec(link.url) ?? [];
  if (scheme && !(scheme === 'term' ? around.terms : around.lessons).has(id))
    throw problem(`there is no ${scheme} "${id}"`);
  if (!scheme && !/^(https?:\/\/|\/|#)/.test(link.url)) {
    throw problem(`a link starts with https://, /, #, term: or lesson:, and "${link.url}" does not`);
  }
  if (scheme === 'lesson') link.url = `/lessons/${id}`;
  if (scheme === 'term') link.data = { hName: 'lab-term', hProperties: { term: id, href: undefined } };
}

function dressBox(box: ContainerDirective): void {
  const style = Object.hasOwn(BOXES, box.name) ? BOXES[box.name] : undefined;
  if (!style) throw problem(`":::${box.name}" is not a directive that can stand here`);
  const [label] = box.children;
  if (label?.type !== 'paragraph' || !label.data?.directiveLabel)
    throw problem(`write a title, as :::${box.name}[Title]`);
  box.data = { hName: style.tag, hProperties: { className: [box.name] } };
  label.data = { hName: style.labelTag };
}

/** HTML in a lesson is shown as typed. So is a text directive, which is what Markdown makes of "1:2". */
function asTyped(node: Nodes, { text }: LessonSource): Text {
  return {
    type: 'text',
    value: text.slice(node.position?.start.offset, node.position?.end.offset),
    position: node.position,
  };
}

export function prose(nodes: RootContent[], source: LessonSource): Html {
  const root: Root = { type: 'root', children: nodes };
  visit(root, (node, index = 0, parent) => {
    if (node.type === 'link') source.attempt(node, () => resolveLink(node, source));
    if (node.type === 'containerDirective') source.attempt(node, () => dressBox(node));
    if (node.type === 'leafDirective')
      source.complain(node, `"::${node.name}" is not a directive that can stand here`);
    if (node.type === 'image' || node.type === 'definition')
      source.complain(node, `a lesson cannot hold this ${node.type}`);
    if (node.type !== 'text' && node.type !== 'html' && node.type !== 'textDirective') return undefined;
    const parts = withFacts(node.type === 'text' ? node : asTyped(node, source), source);
    parent?.children.splice(index, 1, ...parts);
    return [SKIP, index + parts.length];
  });
  return source.context.render(root.children);
}
