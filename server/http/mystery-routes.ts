import type Router from '@koa/router';
import { z } from 'zod';
import type { MysteryPage } from '../../labs/api';
import { InputError } from '../../labs/basics/errors';
import { parseInput } from '../../labs/basics/schemas';
import { closesQuestion } from '../../labs/lesson/done';
import { MAX_ATTEMPTS } from '../learning/limits';
import { HIDDEN_FAULTS } from '../mysteries/hidden-faults';
import { markMystery, type MysteryAnswer } from '../mysteries/mark';
import { MAX_SEED, mystery } from '../mysteries/mystery';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

const seedSchema = z
  .string()
  .regex(/^\d{1,6}$/, `a seed is a whole number up to ${MAX_SEED}`)
  .transform(Number);
const answerSchema = z.strictObject({ cause: z.string().max(40), part: z.string().max(40) });

const seedIn = (params: Record<string, string>) => parseInput(seedSchema, params.seed, 'bad-request');

export function mysteryRoutes(router: Router<State>, { stores }: Services): void {
  function page(learner: string, seed: number): MysteryPage {
    const { healthy, kind } = mystery(seed);
    const id = `mystery-${seed}`;
    const causes = Object.fromEntries(
      Object.entries(HIDDEN_FAULTS).map(([name, { cause }]) => [name, cause]),
    );
    return {
      id,
      machine: healthy,
      complaint: kind.complaint,
      causes,
      attempts: stores.work.attempts([learner, id]).map(({ attempt }) => attempt),
    };
  }

  function answer(learner: string, seed: number, given?: MysteryAnswer): MysteryPage {
    const { id, attempts } = page(learner, seed);
    if (attempts.some(closesQuestion)) throw new InputError('locked', 'That mystery is already solved.');
    if (given && attempts.length >= MAX_ATTEMPTS)
      throw new InputError('locked', `A mystery takes ${MAX_ATTEMPTS} tries at most.`);
    stores.work.addAttempt([learner, id, 'verdict'], markMystery(seed, given));
    return page(learner, seed);
  }

  router.get('/mysteries/:seed', (context) => {
    context.body = page(context.state.learner, seedIn(context.params));
  });
  router.post('/mysteries/:seed/verdict', jsonBody(), (context) => {
    context.body = answer(context.state.learner, seedIn(context.params), bodyOf(context, answerSchema));
  });
  router.post('/mysteries/:seed/reveal', (context) => {
    const { learner, student } = context.state;
    const seed = seedIn(context.params);
    if (student && page(learner, seed).attempts.length === 0)
      throw new InputError('locked', 'Give a verdict of your own first.');
    context.body = answer(learner, seed);
  });
}
