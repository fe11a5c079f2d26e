import type { Projection } from '../../../labs/api/class';
import { InputError } from '../../../labs/basics/errors';
import { api } from '../../state/api';

/** A reply, with the lesson that its steps are of. */
export type ClassView<Reply> = Reply & { lesson: string; lessonProblem?: InputError };

/** A lesson may have been renamed or broken. The rest of the class must still be seen, so it is asked for without. */
export async function loadClassView<Reply extends Projection>(
  path: string,
  lesson: string,
  signal: AbortSignal,
): Promise<ClassView<Reply>> {
  const get = (query: string) => api<Reply>('GET', `${path}${query}`, undefined, signal);
  try {
    return { ...(await get(`?lesson=${encodeURIComponent(lesson)}`)), lesson };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...(await get('')), lesson, lessonProblem: error };
  }
}
