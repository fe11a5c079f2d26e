// :::build: change a machine until it trains fast enough within a budget. The draft, which is the machine, is marked,
// and the response is ignored.
import { z } from 'zod';
import { InputError } from '../../../labs/basics/errors';
import { numberIn } from '../../../labs/basics/schemas';
import { formatQuantity, type Quantity } from '../../../labs/basics/units';
import { trainingParams } from '../../../labs/builder/forecasts';
import { formatPrice, priceOf } from '../../../labs/builder/shop';
import { parseParams } from '../../../labs/definition/params';
import { findExperiment } from '../../../labs/experiments';
import type { Challenge } from '../../../labs/lesson/forms';
import type { Html } from '../../../labs/lesson/lesson';
import { describeGpus } from '../../../labs/machine/describe';
import { problem } from '../../markdown/source';
import type { QuestionKind } from '../kind';

interface Key extends Challenge {
  explanation: Html;
}

const THROUGHPUT_UNIT = 'M/s';

/** A sentence for each way in which a machine misses the challenge. */
function shortcomings(
  { goal, budget }: Challenge,
  throughput: Quantity | undefined,
  price: number,
): string[] {
  const sentences = [];
  if (!throughput) sentences.push('The job does not finish correctly on it.');
  else if (throughput.value < goal.value)
    sentences.push(`It trains at ${formatQuantity(throughput)}, which is short of the target.`);
  if (price > budget) sentences.push(`It is ${formatPrice(price - budget)} over the budget.`);
  return sentences;
}

export default {
  type: 'build',
  keepsDraft: true,

  compile(directive) {
    const { machine, least, budget, model, batch } = directive.attributes({
      machine: z.string(),
      least: numberIn(THROUGHPUT_UNIT, z.number().positive()),
      budget: numberIn('', z.number().positive()),
      model: z.string().optional(),
      batch: z.string().optional(),
    });
    if (priceOf(directive.source.machine(machine)) === undefined)
      throw problem(`${machine} has a card that the builder's shop does not sell`);

    const training = parseParams(findExperiment('training').params, { model, batch });
    const challenge = {
      budget,
      goal: { value: least, unit: THROUGHPUT_UNIT },
      params: { model: training.model, batch: training.batch },
    };
    return {
      form: { type: 'build', machine, ...challenge },
      key: { ...challenge, explanation: directive.takeExplanation() },
    };
  },

  async mark(key, _response, { draft, readMachine, simulate }) {
    if (draft === undefined) throw new InputError('bad-answer', 'Change the machine first.');
    const machine = await readMachine(draft);
    const price = priceOf(machine);
    if (price === undefined)
      throw new InputError('bad-answer', 'The machine has a card that the shop does not sell.');

    const request = { experiment: 'training', params: trainingParams(machine, key.params) };
    const { throughput } = (await simulate(request, machine)).facts;

    const response = `${throughput ? formatQuantity(throughput) : 'no result'} for ${formatPrice(price)}`;
    const responseText = `${describeGpus(machine)}: ${response}`;
    const sentences = shortcomings(key, throughput, price);
    if (sentences.length === 0) return { response, responseText, verdict: 'right', reply: key.explanation };
    return { response, responseText, verdict: 'wrong', reply: `<p>${sentences.join(' ')}</p>` };
  },

  reveal: ({ explanation }) => ({ reply: explanation }),
} satisfies QuestionKind<'build', Key>;
