// A student's row on the dashboard.
import type { StudentRow } from '../../labs/api/class';
import { exercisesOf, isRequiredStep } from '../../labs/lesson/lesson';
import type { Library } from '../content/library';
import type { OpenPages } from '../learning/open-pages';
import type { WorkReader } from '../learning/work-reader';
import type { Student } from '../store/class-store';
import type { StepKey, WorkStore } from '../store/work-store';
import { formatCode } from './codes';

const STUCK_AFTER = { tries: 3, minutes: 5 };

interface Dependencies {
  library: Library;
  workReader: WorkReader;
  stores: { work: WorkStore };
  openPages: OpenPages;
}

/** Where a student is in the lesson that they last opened, and whether they seem to need help. */
export function studentProgress(
  { library, workReader, stores, openPages }: Dependencies,
  student: Student,
): StudentRow {
  const { id, nickname, code } = student;
  const online = openPages.isOnline(id);
  const row = {
    id,
    nickname,
    personalCode: formatCode(code),
    studentId: student.studentId ?? undefined,
    email: student.email ?? undefined,
    online,
    steps: 0,
    stepsDone: 0,
  };
  const lesson = library.outlines.find((outline) => outline.lesson.id === student.lesson)?.lesson;
  if (!lesson) return row;

  const steps = lesson.blocks.filter(isRequiredStep);
  const done = workReader.doneSteps(id, lesson);
  const next = steps.find((step) => !done.includes(step));
  const inLesson = { ...row, lesson: lesson.id, steps: steps.length };
  if (!next) return { ...inLesson, stepsDone: steps.length };
  return {
    ...inLesson,
    stepsDone: steps.indexOf(next),
    section: exercisesOf(lesson).find((exercise) => exercise.steps.includes(next))?.heading?.text,
    stuck: whyStuck(stores.work, [id, lesson.id, next.id], online),
  };
}

function whyStuck(store: WorkStore, key: StepKey, online: boolean): string | undefined {
  const { tries, idleMinutes } = store.activity(key);
  if (tries >= STUCK_AFTER.tries) return `${tries} wrong tries`;
  if (online && idleMinutes !== null && idleMinutes >= STUCK_AFTER.minutes)
    return `nothing for ${idleMinutes} minutes`;
  return undefined;
}
