// The instructor's routes for who is in the class.
import type Router from '@koa/router';
import { z } from 'zod';
import { MAX_ROSTER_BYTES, type RosterImport, type RosterStudent } from '../../labs/api/member';
import { parseInput } from '../../labs/basics/schemas';
import { formatCode } from '../class/codes';
import { importRoster, publicDetails } from '../class/import-roster';
import { asCsv } from '../runs/csv';
import type { Student } from '../store/class-store';
import { notForStudents } from './access';
import { bodyOf, jsonBody, type State } from './request';
import type { Services } from './services';

const importing = z.strictObject({ text: z.string(), preview: z.boolean().optional() });
const listing = z.object({ format: z.enum(['json', 'csv']).optional() });
/** JSON doubles each quotation mark, tab and line end. */
const MAX_BODY_BYTES = 2 * MAX_ROSTER_BYTES;

export function rosterRoutes(router: Router<State>, services: Services, address: string): void {
  const { classroom, openPages } = services;
  if (!classroom) return;
  const { roster } = classroom;

  const linkOf = ({ code }: Student) => `${address}/#${code}`;
  const withLink = (student: Student): RosterStudent => ({
    id: student.id,
    ...publicDetails(student),
    link: linkOf(student),
  });

  function linksAsCsv(): string {
    const rows = roster.students.map((student) => {
      const { nickname, studentId, email, code } = student;
      return [nickname, studentId, email, linkOf(student), formatCode(code)];
    });
    return asCsv([['name', 'student_id', 'email', 'link', 'personal_code'], ...rows]);
  }

  router.get('/class/roster', notForStudents, (context) => {
    if (parseInput(listing, context.query, 'bad-request').format === 'csv') {
      context.attachment('lanelab-links.csv');
      context.body = linksAsCsv();
    } else context.body = { students: roster.students.map(withLink) };
  });

  router.post('/class/roster', notForStudents, jsonBody(MAX_BODY_BYTES), (context) => {
    const { text, preview } = bodyOf(context, importing);
    const outcome = importRoster(roster, text, preview);
    context.body = { ...outcome, students: roster.students.map(withLink) } satisfies RosterImport;
  });

  router.get('/class/students/:id/link', notForStudents, (context) => {
    context.body = withLink(roster.student(context.params.id ?? ''));
  });

  router.post('/class/students/:id/link', notForStudents, (context) => {
    const student = roster.student(context.params.id ?? '');
    roster.replaceCode(student);
    openPages.closeAllOf(student.id);
    context.body = withLink(student);
  });

  router.delete('/class/students/:id', notForStudents, async (context) => {
    await classroom.removeStudent(context.params.id ?? '');
    context.body = { removed: true };
  });
}
