// The lab's additions to ordinary Markdown: cited facts, glossary terms, links to lessons, set-off boxes and figures.
import type { Link, Nodes, PhrasingContent, Root, RootContent, Text } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import { SKIP, visit } from 'unist-util-visit';
import type { Html } from '../../labs/lesson/lesson';
import { ContentError } from '../files/read-text';
import { imageFigure, soleImage, stepsFigure } from './figures';
import { eachNode, lineEndsIn, lineOf, onLine } from './lesson-lines';
import { problem, type LessonSource } from './source';

const BOXES: Record<string, { tag: string; labelTag: string }> = {
  deeper: { tag: 'details', labelTag: 'summary' },
  flow: { tag: 'figure', labelTag: 'figcaption' },
};

/** Splits text at each {{ run.fact }}, which becomes an element that the page fills in. */
function withFacts(node: Text, source: LessonSource): PhrasingContent[] {
  let line = lineOf(node);
  return node.value.split(/(\{\{[^{}]*\}\})/).map((value) => {
    const piece: Text = { type: 'text', value, position: onLine(line) };
    line += lineEndsIn(value);
    return textOrFact(piece, source);
  });
}

function textOrFact(text: Text, source: LessonSource): PhrasingContent {
  const name = /^\{\{([^{}]*)\}\}$/.exec(text.value)?.[1]?.trim();
  if (name === undefined) {
    const lone = text.value.search(/\{\{|\}\}/);
    if (lone < 0) return text;
    const position = onLine(lineOf(text) + lineEndsIn(text.value.slice(0, lone)));
    source.complain({ ...text, position }, 'a "{{" and its "}}" do not pair up. Write {{ run.fact }}');
    return text;
  }
  const cited = source.catchProblem(text, () => source.cite(name, text));
  if (!cited) return text;
  // Any inline node would do here, since `hName` replaces its tag.
  const hProperties = { of: cited.fact.of, fact: cited.fact.name };
  return {
    type: 'emphasis',
    children: [],
    data: { hName: 'lab-value', hProperties },
    position: text.position,
  };
}

/** Where these nodes, which `prose` has rewritten, first cite each fact. */
export function citationsIn(children: RootContent[], source: LessonSource): Map<string, string> {
  const places = new Map<string, string>();
  eachNode({ type: 'root', children }, (node) => {
    if (node.data?.hName !== 'lab-value') return;
    const name = [node.data.hProperties?.of, node.data.hProperties?.fact].join('.');
    if (!places.has(name)) places.set(name, source.where(node));
  });
  return places;
}

function resolveLink(link: Link, { context }: LessonSource): void {
  const [, scheme, id = ''] = /^(term|lesson):(.*)$/.exec(link.url) ?? [];
  if (scheme === 'term') {
    if (!context.terms.has(id))
      throw problem(`there is no term "${id}". Use an id from glossary.yaml, or add it to your own`);
    link.data = { hName: 'lab-term', hProperties: { term: id, href: undefined } };
  } else if (scheme === 'lesson') {
    if (!context.lessons.has(id))
      throw problem(`there is no lesson "${id}". A lesson's id is the name of its file, without .md`);
    link.url = `/lessons/${id}`;
  } else if (!/^(https?:\/\/|\/|#)/.test(link.url)) {
    throw problem(`a link starts with https://, /, #, term: or lesson:, and "${link.url}" does not`);
  }
}

function setBoxTags(box: ContainerDirective): void {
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

/** Gives undefined for a node that is no figure. One that has a problem leaves an empty paragraph. */
function figureFor(node: Nodes, source: LessonSource): RootContent | undefined {
  const blank: RootContent = { type: 'paragraph', children: [] };
  if (node.type === 'containerDirective' && node.name === 'steps')
    return source.catchProblem(node, () => stepsFigure(node, source)) ?? blank;
  const image = node.type === 'paragraph' && !node.data?.directiveLabel ? soleImage(node) : undefined;
  return image && (source.catchProblem(image, () => imageFigure(image, source)) ?? blank);
}

/** What is wrong inside an SVG file shows only here. */
function render(nodes: RootContent[], source: LessonSource): Html {
  try {
    return source.context.render(nodes);
  } catch (error) {
    if (!(error instanceof ContentError)) throw error;
    source.problems.push(...error.problems);
    return '';
  }
}

/** Rewrites the nodes in place, and gives their HTML. */
export function prose(nodes: RootContent[], source: LessonSource): Html {
  const root: Root = { type: 'root', children: nodes };
  visit(root, (node, index = 0, parent) => {
    const figure = figureFor(node, source);
    if (figure) {
      parent?.children.splice(index, 1, figure);
      // The figure is visited next, for the prose in it.
      return [SKIP, index];
    }
    if (node.type === 'link') source.catchProblem(node, () => resolveLink(node, source));
    if (node.type === 'containerDirective') source.catchProblem(node, () => setBoxTags(node));
    if (node.type === 'leafDirective')
      source.complain(node, `"::${node.name}" is not a directive that can stand here`);
    if (node.type === 'image')
      source.complain(node, 'an image needs a paragraph of its own, with a blank line before and after');
    if (node.type === 'definition')
      source.complain(
        node,
        'a lesson cannot hold this definition. Write a link in its place, as [text](https://…)',
      );
    if (node.type !== 'text' && node.type !== 'html' && node.type !== 'textDirective') return undefined;
    const parts = withFacts(node.type === 'text' ? node : asTyped(node, source), source);
    parent?.children.splice(index, 1, ...parts);
    return [SKIP, index + parts.length];
  });
  return render(root.children, source);
}
