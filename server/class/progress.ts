import type { StudentRow } from '../../labs/api/class';
import { exercisesOf, isRequiredStep } from '../../labs/lesson/lesson';
import type { Services } from '../http/services';
import type { Student } from '../store/class-store';
import { readable } from './roster';

const STUCK = { tries: 3, minutes: 5 };

/** Where a student is in the lesson that they last opened, and whether they seem to need help. */
export function whereabouts(
  { library, tutor, stores, news }: Services,
  { id, nickname, code, lesson: lessonId }: Student,
): StudentRow {
  const row = {
    id,
    nickname,
    personalCode: readable(code),
    online: news.isOnline(id),
    steps: 0,
    stepsDone: 0,
  };
  const lesson = library.outlines.find((outline) => outline.lesson.id === lessonId)?.lesson;
  if (!lesson) return row;

  const steps = lesson.blocks.filter(isRequiredStep);
  const done = tutor.doneIn(id, lesson);
  const next = steps.find((step) => !done.has(step.id));
  const placed = {
    ...row,
    lesson: lesson.id,
    steps: steps.length,
    stepsDone: next ? steps.indexOf(next) : steps.length,
  };
  if (!next) return placed;
  const { tries, minutes } = stores.work.struggle([id, lesson.id, next.id]);
  const idle = row.online && minutes !== null && minutes >= STUCK.minutes;
  return {
    ...placed,
    section: exercisesOf(lesson).find(({ steps: actions }) => actions.includes(next))?.heading?.text,
    stuck:
      tries >= STUCK.tries ? `${tries} wrong tries` : idle ? `nothing for ${minutes} minutes` : undefined,
  };
}
