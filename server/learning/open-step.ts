import type { LessonPage } from '../../labs/api';
import { InputError } from '../../labs/basics/errors';
import { isStep, type Step } from '../../labs/lesson/lesson';
import type { OpenLesson } from '../assignments/papers';
import { findStep } from './find-step';

/** A step of the lesson, as it was written. Throws unless the learner's page reaches it. */
export function openStep<Kind extends Step['kind']>(
  { compiled }: OpenLesson,
  page: LessonPage,
  kind: Kind,
  id: string,
) {
  const step = findStep(compiled.lesson, kind, id);
  if (page.lesson.blocks.some((block) => isStep(block) && block.id === id)) return step;
  if (page.stopsFor) {
    throw new InputError(
      'locked',
      `This lesson stops at a question of the assignment “${page.stopsFor.title}”. Answer it there.`,
    );
  }
  throw new InputError('locked', 'That step comes after a question that is still open.');
}
