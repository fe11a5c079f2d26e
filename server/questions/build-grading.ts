import { InputError } from '../../labs/basics/errors';
import { formatQuantity } from '../../labs/basics/units';
import { trainingParams } from '../../labs/builder/forecasts';
import { formatPrice, priceOf } from '../../labs/builder/shop';
import type { Attempt } from '../../labs/lesson/work';
import type { Runner } from '../executors/runner';
import { parseMachineFile } from '../files/machine-file';
import type { BuildKey } from './keys';

/** Prices the learner's draft, and simulates the job on it afresh. */
export async function gradeBuild(
  { params, goal, budget, explanation }: BuildKey,
  draft: string | undefined,
  runner: Runner,
): Promise<Attempt> {
  if (draft === undefined) throw new InputError('bad-answer', 'Change the machine first.');
  const { machine } = parseMachineFile('built', draft, 'your machine');
  const price = priceOf(machine);
  if (price === undefined)
    throw new InputError('bad-answer', 'The machine has a card that the shop does not sell.');

  const request = { experiment: 'training', params: trainingParams(machine, params) };
  const { facts } = await runner.run(
    await runner.plan(request, { id: 'built', source: 'simulated', machine }),
  );
  const reached = facts.throughput;
  const response = `${reached ? formatQuantity(reached) : 'no result'} for ${formatPrice(price)}`;
  const lacks = [
    !reached && 'The job does not finish correctly on it.',
    reached &&
      reached.value < goal.value &&
      `It trains at ${formatQuantity(reached)}, which is short of the target.`,
    price > budget && `It is ${formatPrice(price - budget)} over the budget.`,
  ].filter(Boolean);
  return lacks.length > 0
    ? { response, verdict: 'wrong', reply: `<p>${lacks.join(' ')}</p>` }
    : { response, verdict: 'right', reply: explanation };
}
