// :::target: adjust a run until one of its facts reaches a goal. The latest run is marked, and the response is ignored.
import { z } from 'zod';
import { InputError } from '../../../labs/basics/errors';
import { numberIn } from '../../../labs/basics/schemas';
import { formatQuantity, type Quantity } from '../../../labs/basics/units';
import type { FactRef, Html } from '../../../labs/lesson/lesson';
import { factAttribute } from '../../markdown/attributes';
import { problem } from '../../markdown/source';
import type { QuestionKind } from '../kind';

interface Key {
  fact: FactRef;
  goal: Quantity;
  atMost: boolean;
  explanation: Html;
}

export default {
  type: 'target',

  compile(directive) {
    const { node, source } = directive;
    const { fact, unit } = source.cite(factAttribute(node), node);
    if (fact.of === 'machine' || unit === undefined) throw problem('a target must be about a fact of a run');

    const bound = numberIn(unit, z.number()).optional();
    const { least, most } = directive.attributes({ fact: z.string(), least: bound, most: bound });
    const value = least ?? most;
    if (value === undefined || (least !== undefined && most !== undefined))
      throw problem('give either "least" or "most"');

    const target = { fact, goal: { value, unit }, atMost: most !== undefined };
    return {
      form: { type: 'target', ...target },
      key: { ...target, explanation: directive.takeExplanation() },
    };
  },

  mark({ fact, goal, atMost, explanation }, _response, context) {
    const reached = context.fact(fact);
    if (typeof reached !== 'object')
      throw new InputError('no-key', 'Your latest run did not give this figure. Run it again first.');

    const response = formatQuantity(reached);
    const isMet = atMost ? reached.value <= goal.value : reached.value >= goal.value;
    if (isMet) return { response, verdict: 'right', reply: explanation };
    const reply = `<p>Your latest run gave ${response}. Change its settings, run it again, and check once more.</p>`;
    return { response, verdict: 'wrong', reply };
  },

  reveal: ({ explanation }) => ({ reply: explanation }),
  canBeTried: ({ fact }, context) => typeof context.fact(fact) === 'object',
} satisfies QuestionKind<'target', Key>;
