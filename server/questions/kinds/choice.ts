// :::choice: pick one of several answers, each of which has its own reply. The response is a choice's id, or its
// index in the list as it now stands. It is stored by its id, which comes of its words and not of its place.
import { createHash } from 'node:crypto';
import type { List, ListItem, RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { InputError } from '../../../labs/basics/errors';
import { at, range } from '../../../labs/basics/lists';
import type { Html } from '../../../labs/lesson/lesson';
import type { Attempt } from '../../../labs/lesson/work';
import { problem } from '../../markdown/source';
import { shuffle } from '../../variants/deal';
import type { QuestionKind } from '../kind';

export interface Choice {
  id: string;
  /** As plain text. */
  label: string;
  reply: Html;
}

interface Key {
  choices: Choice[];
  right: Choice;
}

const isChecklist = (node: RootContent): node is List =>
  node.type === 'list' && node.children.every(({ checked }) => typeof checked === 'boolean');

/** An item's first paragraph is the choice, and the rest is its reply. */
const choiceOf = ({ children: [first] }: ListItem) => (first?.type === 'paragraph' ? first.children : []);
const replyOf = ({ children }: ListItem) => children.slice(1);

const idOf = (label: string) => createHash('sha256').update(label).digest('hex').slice(0, 12);

/** An old attempt has an index into a list that may have changed, but its reply or its verdict can tell the choice. */
function choiceOfOld({ choices, right }: Key, { response, verdict, reply }: Attempt): Choice | undefined {
  const withReply = choices.filter((choice) => choice.reply === reply);
  const atIndex = choices[Number(response)];
  if (atIndex && withReply.includes(atIndex)) return atIndex;
  if (withReply.length === 1) return withReply[0];
  return verdict !== 'wrong' && withReply.length === 0 ? right : undefined;
}

export default {
  type: 'choice',

  compile(directive) {
    const { id: questionId } = directive.attributes({});
    const items = directive.take(isChecklist).flatMap(({ children }) => children);
    if (items.length < 2 || items.filter(({ checked }) => checked).length !== 1)
      throw problem('a choice needs a list of "- [ ]" items, exactly one of them "- [x]"');
    for (const item of items) {
      if (replyOf(item).length === 0)
        directive.source.complain(item, 'this choice needs a reply, as a second paragraph');
    }

    // The labels are read first, since making HTML rewrites the nodes.
    const labels = items.map(({ children }) => toString(children[0]).replace(/\s+/g, ' '));
    const choices = labels.map((label, index) => {
      const earlierTwins = labels.slice(0, index).filter((other) => other === label).length;
      return {
        id: idOf(`${earlierTwins} ${label}`),
        label,
        reply: directive.html(replyOf(at(items, index))),
      };
    });
    const rightIndex = items.findIndex(({ checked }) => checked);
    const htmls = items.map((item) => directive.html(choiceOf(item)));

    const { variant } = directive.source.context;
    const written = range(items.length);
    const order = variant === undefined ? written : shuffle(written, `choices of ${questionId}`, variant);
    return {
      form: {
        type: 'choice',
        choices: order.map((index) => at(htmls, index)),
        ids: order.map((index) => at(choices, index).id),
      },
      key: { choices: order.map((index) => at(choices, index)), right: at(choices, rightIndex) },
    };
  },

  mark({ choices, right }, response) {
    const chosen =
      typeof response === 'number' ? choices[response] : choices.find(({ id }) => id === response);
    if (!chosen) {
      throw new InputError(
        'bad-answer',
        `Choose one of the ${choices.length} answers that the question now has, by its id or by its number from 0.`,
      );
    }
    const { id, reply } = chosen;
    if (chosen === right) return { response: id, verdict: 'right', reply, solution: id };
    return { response: id, verdict: 'wrong', reply };
  },

  reveal: ({ right }) => ({ reply: right.reply, solution: right.id }),

  choices: ({ choices, right }) => ({
    labels: choices.map(({ label }) => label),
    right: choices.indexOf(right),
  }),

  responseText({ choices }, response) {
    if (typeof response === 'number') return `Choice ${response + 1}, of a list that has since been edited`;
    return choices.find(({ id }) => id === response)?.label ?? response;
  },

  /**
   * Programs read indexes, so each id becomes its index in today's list. One that is no longer there becomes the index
   * that a release gave for it, or else its words.
   */
  publish({ choices }, { releasedIndex, ...stored }) {
    const idIn = (value: unknown) => (typeof value === 'string' ? value : undefined);
    const choiceIds = { response: idIn(stored.response), solution: idIn(stored.solution) };
    function indexOr(words?: string, id?: string) {
      const index = choices.findIndex((choice) => choice.id === id);
      return index < 0 ? (releasedIndex ?? words) : index;
    }
    return {
      ...stored,
      choiceIds,
      response: choiceIds.response ? indexOr(stored.responseText, choiceIds.response) : stored.response,
      solution: choiceIds.solution ? indexOr(stored.solutionText, choiceIds.solution) : stored.solution,
    };
  },

  recover(key, old) {
    const id = choiceOfOld(key, old)?.id;
    if (!id) return old;
    return {
      ...old,
      releasedIndex: Number(old.response ?? old.solution),
      response: old.response === undefined ? undefined : id,
      solution: old.solution === undefined ? undefined : id,
    };
  },

  // A choice has no stock reply, so this holds even of one that has been reworded since.
  isWrittenReply: () => true,
} satisfies QuestionKind<'choice', Key>;
