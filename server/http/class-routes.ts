// The instructor's routes. They exist only in a class.
import type Router from '@koa/router';
import { z } from 'zod';
import type { Dashboard, Invitation, Projection } from '../../labs/api/class';
import { InputError } from '../../labs/basics/errors';
import { parseInput } from '../../labs/basics/schemas';
import { formatCode } from '../class/codes';
import { classAsCsv } from '../class/csv';
import type { Roster } from '../class/roster';
import { ContentError } from '../files/read-text';
import { notForStudents } from './access';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

const name = z.string().max(200);
const settings = z
  .strictObject({
    paused: z.boolean(),
    closed: z.boolean(),
    recording: z.boolean(),
    programsOnGpus: z.boolean(),
    plan: name.nullable(),
    gpus: z.array(z.int().min(0)).min(1, 'at least one GPU must stay in use').max(64).nullable(),
  })
  .partial();

export const invitationTo = ({ codes }: Roster, address: string): Invitation => ({
  address,
  code: formatCode(codes.class),
  link: `${address}/#${codes.link}`,
});

export function classRoutes(router: Router<State>, services: Services, address: string): void {
  const { classroom, library, runner, reports } = services;
  if (!classroom) return;
  const { roster } = classroom;

  const projection = async (query: unknown): Promise<Projection> => {
    const { lesson } = parseInput(z.object({ lesson: name.optional() }), query, 'bad-request');
    return {
      invitation: invitationTo(roster, address),
      students: roster.students.length,
      steps: lesson ? await classroom.stepTallies(lesson) : [],
    };
  };

  router.get('/class/projection', notForStudents, async (context) => {
    try {
      context.body = await projection(context.query);
    } catch (error) {
      // An author's error has paths in it, and may quote an answer.
      if (!(error instanceof ContentError)) throw error;
      throw new InputError('bad-content', 'That lesson cannot be shown. The dashboard says why.');
    }
  });

  router.get('/class', notForStudents, async (context) => {
    context.body = {
      ...(await projection(context.query)),
      roster: await classroom.studentRows(),
      settings: classroom.settings,
      queue: classroom.queue,
      gpus: runner.hardware.gpus,
      plans: [...library.plans.values()],
      rehearsed: classroom.rehearsal?.recordedOn,
    } satisfies Dashboard;
  });

  router.patch('/class', notForStudents, jsonBody(), async (context) => {
    await classroom.change(bodyOf(context, settings));
    context.body = classroom.settings;
  });

  router.post('/class/runs', notForStudents, jsonBody(), async (context) => {
    const { lesson, id } = bodyOf(context, z.strictObject({ lesson: name, id: name }));
    await classroom.runForAll(lesson, id);
    context.status = 202;
    context.body = { queue: classroom.queue };
  });

  router.delete('/class/runs/:id', notForStudents, async (context) => {
    await classroom.cancelRun(context.params.id ?? '');
    context.body = { queue: classroom.queue };
  });

  router.get('/class/students/:id/report', notForStudents, async (context) => {
    const { id, nickname } = roster.student(context.params.id ?? '');
    context.body = { nickname, lessons: await reports.lessonsOf(id) };
  });

  router.get('/class/export', notForStudents, async (context) => {
    context.body = await classAsCsv(reports, roster.students);
    context.attachment('lanelab-class.csv');
  });
}
