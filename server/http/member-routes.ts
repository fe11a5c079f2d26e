// Joining and leaving, who the learner is, and what is new.
import type Router from '@koa/router';
import { z } from 'zod';
import type { Me, News } from '../../labs/api/member';
import { InputError } from '../../labs/basics/errors';
import { formatCode } from '../class/codes';
import { remember } from './access';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';
import { streamEvents } from './stream';

const nickname = z
  .string()
  .transform((text) => text.normalize('NFC').replace(/\s+/g, ' ').trim())
  .pipe(
    z
      .string()
      .max(40, 'a nickname has 40 characters at most')
      .regex(/^[^\p{Cc}\p{Bidi_Control}]*$/u, 'a nickname has no control characters'),
  );
const joining = z.strictObject({ code: z.string().max(100), nickname: nickname.optional() });

export function memberRoutes(router: Router<State>, { classroom, library, openPages }: Services): void {
  router.post('/join', jsonBody(), async (context) => {
    if (!classroom)
      throw new InputError('not-found', 'This lab is not a class, so there is nothing to join.');
    const { roster, settings } = classroom;
    const given = bodyOf(context, joining);
    const code = await roster.join(given.code, given.nickname, context.ip, settings.closed);
    remember(context, roster, code);
    context.body = { joined: true };
  });

  router.get('/me', (context) => {
    const { role, student } = context.state;
    const plan = library.plans.get(classroom?.settings.plan ?? '');
    const today = plan && { title: plan.title, lessons: plan.steps.flatMap(({ lesson }) => lesson ?? []) };
    context.body = {
      role,
      nickname: student?.nickname,
      personalCode: student && formatCode(student.code),
      today,
    } satisfies Me;
  });

  router.delete('/me', (context) => {
    if (classroom) remember(context, classroom.roster, null);
    context.body = { joined: false };
  });

  router.get('/news', (context) =>
    streamEvents<News>(context, (tell, close) => openPages.subscribe(context.state.learner, { tell, close })),
  );
}
