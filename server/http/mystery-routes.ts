import type Router from '@koa/router';
import { z } from 'zod';
import type { MysteryPage } from '../../labs/api';
import { InputError } from '../../labs/basics/errors';
import { parseInput } from '../../labs/basics/schemas';
import { closesQuestion } from '../../labs/lesson/done';
import { mysteryId } from '../../labs/run/mystery-id';
import { MAX_ATTEMPTS } from '../learning/limits';
import { HIDDEN_FAULTS } from '../mysteries/hidden-faults';
import { markMystery, type MysteryAnswer } from '../mysteries/mark';
import { MAX_SEED, mystery } from '../mysteries/mystery';
import { MAX_LISTED_RUNS } from '../runs/runs';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

const seedSchema = z
  .string()
  .regex(/^\d{1,6}$/, `a seed is a whole number up to ${MAX_SEED}`)
  .transform(Number);
const answerSchema = z.strictObject({ cause: z.string().max(40), part: z.string().max(40) });

const seedIn = (params: Record<string, string>) => parseInput(seedSchema, params.seed, 'bad-request');

export function mysteryRoutes(router: Router<State>, services: Services): void {
  const { stores, runs, disclosure } = services;

  const attemptsAt = (learner: string, seed: number) =>
    stores.work.attempts([learner, mysteryId(seed)]).map(({ attempt }) => attempt);

  function probesOf(learner: string, machineId: string) {
    const ids = stores.runs.onMachine(learner, machineId);
    const finished = ids.filter((id) => !runs.isActive(id));
    const probes = finished.slice(0, MAX_LISTED_RUNS).flatMap((id) => {
      const { result } = runs.status(learner, id);
      return result ? { id, result: disclosure.result(learner, result) } : [];
    });
    return { probes, probeCount: finished.length, activeProbe: ids.find((id) => runs.isActive(id)) };
  }

  function page(learner: string, seed: number): MysteryPage {
    const { healthy, kind } = mystery(seed);
    const id = mysteryId(seed);
    const causes = Object.fromEntries(
      Object.entries(HIDDEN_FAULTS).map(([name, { cause }]) => [name, cause]),
    );
    return {
      id,
      machine: healthy,
      complaint: kind.complaint,
      causes,
      attempts: attemptsAt(learner, seed),
      ...probesOf(learner, id),
    };
  }

  function answer(learner: string, seed: number, given?: MysteryAnswer): MysteryPage {
    const attempts = attemptsAt(learner, seed);
    if (attempts.some(closesQuestion)) throw new InputError('locked', 'That mystery is already solved.');
    if (given && attempts.length >= MAX_ATTEMPTS)
      throw new InputError('locked', `A mystery takes ${MAX_ATTEMPTS} tries at most.`);
    stores.work.addAttempt([learner, mysteryId(seed), 'verdict'], markMystery(seed, given));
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
    if (student && attemptsAt(learner, seed).length === 0)
      throw new InputError('locked', 'Give a verdict of your own first.');
    context.body = answer(learner, seed);
  });
}
