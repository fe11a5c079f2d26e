// The instructor's routes for marks.
import type Router from '@koa/router';
import { z } from 'zod';
import { ASSIGNMENT_LIMITS, type Submission } from '../../labs/api/assignments';
import { InputError } from '../../labs/basics/errors';
import { parseInput } from '../../labs/basics/schemas';
import { paperId } from '../assignments/paper-id';
import { gradebookAsCsv } from '../gradebook/csv';
import { gradebookOf } from '../gradebook/grades';
import { reproduce } from '../gradebook/reproduce';
import { submissionOf } from '../gradebook/submission';
import type { StepKey } from '../store/work-store';
import { notForStudents } from './access';
import { dueTime, points } from './assignment-routes';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

type Params = Record<string, string | undefined>;

const SUBMISSION = '/class/assignments/:id/students/:student';
const MARK = `${SUBMISSION}/marks/:from/:step`;

const gradebookQuery = z.object({ format: z.enum(['json', 'csv']).optional() });
const extension = z.strictObject({ due: dueTime.nullable() });
const changedMark = z.strictObject({
  points: points.optional(),
  comment: z
    .string()
    .trim()
    .max(ASSIGNMENT_LIMITS.comment)
    .refine((text) => !text.includes('\0'), 'must not hold a NUL character')
    .default(''),
});

export function gradebookRoutes(router: Router<State>, services: Services): void {
  const { assignments, classroom, stores, openPages, dueAlarm } = services;
  if (!classroom) return;
  const { roster } = classroom;

  const studentIn = ({ student = '' }: Params) => roster.student(student);
  const submissionIn = (params: Params) => submissionOf(services, params.id ?? '', studentIn(params));

  function markIn(params: Params) {
    const { assignment } = assignments.find(params.id ?? '');
    const question = assignment.questions.find(
      ({ lesson, step }) => lesson === params.from && step === params.step,
    );
    if (!question) throw new InputError('not-found', `“${assignment.title}” has no such question.`);
    const key: StepKey = [studentIn(params).id, paperId(assignment.id, question.lesson), question.step];
    return { key, worth: question.points };
  }

  function tellStudent(params: Params): Promise<Submission> {
    openPages.tell({ type: 'assignments' }, [studentIn(params).id]);
    return submissionIn(params);
  }

  router.get('/class/gradebook', notForStudents, async (context) => {
    const format =
      parseInput(gradebookQuery, context.query, 'bad-request').format ?? context.accepts('json', 'csv');
    const gradebook = await gradebookOf(services, roster.students);
    if (format === 'csv') context.attachment('lanelab-gradebook.csv');
    context.body = format === 'csv' ? gradebookAsCsv(gradebook) : gradebook;
  });

  router.get(SUBMISSION, notForStudents, async (context) => {
    context.body = await submissionIn(context.params);
  });

  router.put(`${SUBMISSION}/extension`, notForStudents, jsonBody(), async (context) => {
    const { params } = context;
    assignments.extend(params.id ?? '', studentIn(params).id, bodyOf(context, extension).due);
    dueAlarm.set();
    context.body = await tellStudent(params);
  });

  router.put(MARK, notForStudents, jsonBody(), async (context) => {
    const { key, worth } = markIn(context.params);
    const { points, comment } = bodyOf(context, changedMark);
    if (points !== undefined && points > worth)
      throw new InputError('bad-request', `That question is worth ${worth} at most.`);
    const share = points === undefined || worth === 0 ? null : points / worth;
    stores.marks.changeMark(key, { share, comment });
    context.body = await tellStudent(context.params);
  });

  router.delete(MARK, notForStudents, async (context) => {
    stores.marks.restoreMark(markIn(context.params).key);
    context.body = await tellStudent(context.params);
  });

  router.delete(`${SUBMISSION}/hand-ins/:from/:step`, notForStudents, async (context) => {
    stores.marks.reopen(markIn(context.params).key);
    context.body = await tellStudent(context.params);
  });

  router.post(`${SUBMISSION}/reproduce`, notForStudents, async (context) => {
    context.body = await reproduce(services, context.params.id ?? '', studentIn(context.params).id);
  });
}
