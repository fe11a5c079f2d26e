// Setting work. Students do it through the routes of lessons, and marks are in gradebook-routes.ts.
import type Router from '@koa/router';
import { z } from 'zod';
import { ASSIGNMENT_LIMITS, WITHHELD } from '../../labs/api/assignments';
import { parseInput } from '../../labs/basics/schemas';
import { KiB } from '../../labs/basics/units';
import { MAX_SEED } from '../assignments/assignments';
import { settableQuestions } from '../assignments/settable';
import { STUDENT_COLUMNS } from '../gradebook/csv';
import { ownAssignments } from '../gradebook/grades';
import { notForStudents } from './access';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

const MAX_BODY_BYTES = 64 * KiB;

const name = z.string().max(200);
export const points = z.number().min(0).max(ASSIGNMENT_LIMITS.points);
export const dueTime = z
  .union([z.iso.datetime({ offset: true }), z.iso.datetime({ offset: true, precision: -1 })], {
    error: 'must be a date and time with its zone, such as 2027-03-01T17:00:00+01:00',
  })
  .transform((time) => new Date(time).toISOString());

const fields = z.strictObject({
  title: z
    .string()
    .trim()
    .max(ASSIGNMENT_LIMITS.title)
    .regex(/^\P{Cc}*[\p{L}\p{N}]\P{Cc}*$/u, 'must be one line, with a letter or a digit in it')
    .refine(
      (title) => !STUDENT_COLUMNS.includes(title.toLowerCase()),
      'is the name of another column of the gradebook',
    ),
  due: dueTime,
  tries: z.int().min(1).max(ASSIGNMENT_LIMITS.tries),
  withhold: z.enum(WITHHELD),
  items: z
    .array(z.strictObject({ lesson: name, step: name.optional(), points: points.optional() }))
    .min(1, 'must name at least one lesson or question')
    .max(2 * ASSIGNMENT_LIMITS.questions),
});
const newAssignment = fields.extend({
  withhold: fields.shape.withhold.default('nothing'),
  seed: z.int().min(0).max(MAX_SEED).optional(),
});
const changes = fields.extend({ takeEdits: z.boolean() }).partial();

export function assignmentRoutes(router: Router<State>, services: Services): void {
  const { assignments, classroom, library, openPages, dueAlarm } = services;

  router.get('/assignments', (context) => {
    context.body = { assignments: ownAssignments(services, context.state.learner) };
  });

  if (!classroom) return;

  function announce(): void {
    dueAlarm.set();
    openPages.tell({ type: 'assignments' });
  }

  router.get('/class/questions', notForStudents, async (context) => {
    const { lesson } = parseInput(z.object({ lesson: name }), context.query, 'bad-request');
    context.body = { questions: settableQuestions(await library.rendered(lesson)) };
  });

  router.post('/class/assignments', notForStudents, jsonBody(MAX_BODY_BYTES), async (context) => {
    const { items, seed, ...terms } = bodyOf(context, newAssignment);
    const id = await assignments.add(terms, items, seed);
    announce();
    context.status = 201;
    context.body = assignments.describe(id);
  });

  router.patch('/class/assignments/:id', notForStudents, jsonBody(MAX_BODY_BYTES), async (context) => {
    const { id = '' } = context.params;
    await assignments.change(id, bodyOf(context, changes));
    announce();
    context.body = assignments.describe(id);
  });

  router.delete('/class/assignments/:id', notForStudents, (context) => {
    assignments.remove(context.params.id ?? '');
    announce();
    context.body = { removed: true };
  });
}
