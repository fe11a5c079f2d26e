// :::choice: pick one of several answers, each of which has its own reply. The response is the choice's index.
import type { List, ListItem, RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { InputError } from '../../../labs/basics/errors';
import { at } from '../../../labs/basics/lists';
import type { Html } from '../../../labs/lesson/lesson';
import { problem } from '../../markdown/source';
import type { QuestionKind } from '../kind';

interface Key {
  right: number;
  /** The choices as plain text. */
  labels: string[];
  replies: Html[];
}

const isChecklist = (node: RootContent): node is List =>
  node.type === 'list' && node.children.every(({ checked }) => typeof checked === 'boolean');

/** An item's first paragraph is the choice, and the rest is its reply. */
const choiceOf = ({ children: [first] }: ListItem) => (first?.type === 'paragraph' ? first.children : []);
const replyOf = ({ children }: ListItem) => children.slice(1);

export default {
  type: 'choice',

  compile(directive) {
    directive.attributes({});
    const items = directive.take(isChecklist).flatMap(({ children }) => children);
    if (items.length < 2 || items.filter(({ checked }) => checked).length !== 1)
      throw problem('a choice needs a list of "- [ ]" items, exactly one of them "- [x]"');
    for (const item of items) {
      if (replyOf(item).length === 0)
        directive.source.complain(item, 'this choice needs a reply, as a second paragraph');
    }

    // The labels are read first, since making HTML rewrites the nodes.
    const labels = items.map(({ children }) => toString(children[0]).replace(/\s+/g, ' '));
    return {
      form: { type: 'choice', choices: items.map((item) => directive.html(choiceOf(item))) },
      key: {
        labels,
        right: items.findIndex(({ checked }) => checked),
        replies: items.map((item) => directive.html(replyOf(item))),
      },
    };
  },

  mark({ right, replies }, response) {
    const reply = typeof response === 'number' ? replies[response] : undefined;
    if (reply === undefined)
      throw new InputError(
        'bad-answer',
        `Choose one of the ${replies.length} answers, by its number from 0.`,
      );
    if (response === right) return { response, verdict: 'right', reply, solution: right };
    return { response, verdict: 'wrong', reply };
  },

  reveal: ({ right, replies }) => ({ reply: at(replies, right), solution: right }),
  responseText: ({ labels }, response) => labels[Number(response)] ?? '',
  // A choice has no stock reply, so this holds even of one that has been reworded since.
  isWrittenReply: () => true,
} satisfies QuestionKind<'choice', Key>;
