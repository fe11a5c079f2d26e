import type Router from '@koa/router';
import { z } from 'zod';
import type { MysteryPage } from '../../labs/api';
import { InputError, unknownName } from '../../labs/basics/errors';
import { MAX_FILE_BYTES } from '../../labs/basics/limits';
import { parseInput } from '../../labs/basics/schemas';
import { importText } from '../../labs/import';
import { closesQuestion } from '../../labs/lesson/done';
import type { Attempt } from '../../labs/lesson/work';
import { Topology } from '../../labs/machine/topology';
import { MAX_ATTEMPTS } from '../learning/limits';
import { KINDS, MAX_SEED, mystery } from '../mysteries/mystery';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

const error = `a seed is a whole number up to ${MAX_SEED}`;
const seedIn = (params: Record<string, string>) =>
  parseInput(
    z
      .string()
      .regex(/^\d{1,6}$/, error)
      .transform(Number),
    params.seed,
    'bad-request',
  );
const verdict = z.strictObject({ cause: z.string().max(40), part: z.string().max(40) });

/** With no verdict, the learner has given up. Replies are plain text. */
function judge(seed: number, given?: z.output<typeof verdict>): Attempt {
  const { healthy, name, kind, part } = mystery(seed);
  const topology = new Topology(healthy);
  const ending = {
    reply: `${kind.cause}, at ${topology.part(part).name}. ${kind.evidence}`,
    solution: `${name} ${part}`,
  };
  if (!given) return { verdict: 'shown', ...ending };
  if (!Object.hasOwn(KINDS, given.cause)) throw unknownName('cause', given.cause, Object.keys(KINDS));
  if (!topology.has(given.part))
    throw unknownName(
      'part',
      given.part,
      topology.parts.map(({ id }) => id),
    );
  const response = `${given.cause} ${given.part}`;
  if (response === ending.solution) return { response, verdict: 'right', ...ending };
  const reply =
    given.part === part
      ? 'That part is at fault, but not in that way. Which of its figures are normal?'
      : given.cause === name
        ? 'That is the kind of fault, but it is somewhere else.'
        : 'The evidence does not show that. Check each GPU by itself first, and then the pairs.';
  return { response, verdict: 'wrong', reply };
}

export function clinicRoutes(router: Router<State>, { stores }: Services): void {
  router.post('/import', jsonBody(MAX_FILE_BYTES), (context) => {
    context.body = importText(bodyOf(context, z.strictObject({ text: z.string() })).text);
  });

  function page(learner: string, seed: number): MysteryPage {
    const { healthy, kind } = mystery(seed);
    const id = `mystery-${seed}`;
    const causes = Object.fromEntries(Object.entries(KINDS).map(([name, { cause }]) => [name, cause]));
    return {
      id,
      machine: healthy,
      complaint: kind.complaint,
      causes,
      attempts: stores.work.attempts([learner, id]).map(({ attempt }) => attempt),
    };
  }

  function answer(learner: string, seed: number, given?: z.output<typeof verdict>): MysteryPage {
    const { id, attempts } = page(learner, seed);
    if (attempts.some(closesQuestion)) throw new InputError('locked', 'That mystery is already solved.');
    if (given && attempts.length >= MAX_ATTEMPTS)
      throw new InputError('locked', `A mystery takes ${MAX_ATTEMPTS} tries at most.`);
    stores.work.addAttempt([learner, id, 'verdict'], judge(seed, given));
    return page(learner, seed);
  }

  router.get('/mysteries/:seed', (context) => {
    context.body = page(context.state.learner, seedIn(context.params));
  });
  router.post('/mysteries/:seed/verdict', jsonBody(), (context) => {
    context.body = answer(context.state.learner, seedIn(context.params), bodyOf(context, verdict));
  });
  router.post('/mysteries/:seed/reveal', (context) => {
    const { learner, student } = context.state;
    const seed = seedIn(context.params);
    if (student && page(learner, seed).attempts.length === 0)
      throw new InputError('locked', 'Give a verdict of your own first.');
    context.body = answer(learner, seed);
  });
}
