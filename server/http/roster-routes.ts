// The instructor's routes for who is in the class.
import type Router from '@koa/router';
import { notForStudents } from './access';
import type { State } from './request';
import type { Services } from './services';

export function rosterRoutes(router: Router<State>, { classroom }: Services): void {
  if (!classroom) return;

  router.delete('/class/students/:id', notForStudents, async (context) => {
    await classroom.removeStudent(context.params.id ?? '');
    context.body = { removed: true };
  });
}
