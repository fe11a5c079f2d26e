import type Router from '@koa/router';
import { z } from 'zod';
import type { Course } from '../../labs/api';
import { KiB } from '../../labs/basics/units';
import { BROWSER_EXPERIMENTS } from '../../labs/browser/experiments';
import { infoOf } from '../../labs/definition/experiment-info';
import { EXPERIMENTS } from '../../labs/experiments';
import type { StepKey } from '../store/work-store';
import { notForStudents } from './access';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

const guessed = z.number().positive('a guess must be above zero').max(1e15);
const guess = z.strictObject({ value: z.preprocess((value) => [value].flat(), z.array(guessed).max(16)) });
const answer = z.strictObject({ response: z.union([z.number(), z.string().max(400)]) });

const draft = z.strictObject({ text: z.string() });
const MAX_DRAFT_BYTES = 64 * KiB;

const experiments = [...EXPERIMENTS, ...BROWSER_EXPERIMENTS].map(infoOf);

function actionKey({ state, params }: { state: State; params: Record<string, string> }): StepKey {
  return [state.learner, params.lesson ?? '', params.action ?? ''];
}

export function lessonRoutes(router: Router<State>, { tutor, library, classroom }: Services): void {
  router.get('/course', (context) => {
    context.body = {
      modules: tutor.modules(context.state.learner),
      experiments,
      glossary: library.glossary,
    } satisfies Course;
  });

  router.get('/lessons/:lesson', async (context) => {
    const { learner, student } = context.state;
    const page = await tutor.page(learner, context.params.lesson ?? '');
    if (student) classroom?.roster.moveTo(student, page.lesson.id);
    context.body = page;
  });

  router.get('/lessons/:lesson/notes', notForStudents, async (context) => {
    context.body = { html: (await library.rendered(context.params.lesson ?? '')).notes };
  });

  // In a class it would undo locked guesses, and erase what the instructor has seen.
  router.delete('/lessons/:lesson/work', notForStudents, async (context) => {
    context.body = await tutor.restart(context.state.learner, context.params.lesson ?? '');
  });

  router.post('/lessons/:lesson/:action/guess', jsonBody(), async (context) => {
    context.body = await tutor.guess(actionKey(context), bodyOf(context, guess).value);
  });

  router.post('/lessons/:lesson/:action/answer', jsonBody(), async (context) => {
    context.body = await tutor.answer(actionKey(context), bodyOf(context, answer).response);
  });

  router.post('/lessons/:lesson/:action/reveal', async (context) => {
    if (context.state.student) await tutor.insistOnATry(actionKey(context));
    context.body = await tutor.answer(actionKey(context));
  });

  router.post('/lessons/:lesson/:action/hint', async (context) => {
    context.body = await tutor.hint(actionKey(context));
  });

  router.put('/lessons/:lesson/:action/draft', jsonBody(MAX_DRAFT_BYTES), async (context) => {
    await tutor.saveDraft(actionKey(context), bodyOf(context, draft).text);
    context.body = { saved: true };
  });

  router.get('/code/:file', async (context) => {
    const { listing } = await import('../content/listings');
    context.body = listing(context.params.file ?? '');
  });
}
