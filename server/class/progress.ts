// The students' rows on the dashboard.
import type { StudentRow } from '../../labs/api/class';
import { at } from '../../labs/basics/lists';
import { exercisesOf, isRequiredStep } from '../../labs/lesson/lesson';
import { partsOfPaperId } from '../assignments/paper-id';
import type { OpenPages } from '../learning/open-pages';
import type { Student } from '../store/class-store';
import type { Activity } from './activity';
import { formatCode } from './codes';
import type { Position, Positions } from './positions';

const STUCK_AFTER = { tries: 3, minutes: 5 };

interface Dependencies {
  positions: Positions;
  activity: Activity;
  openPages: OpenPages;
}

/** Where each student is in the lesson that they last opened, and whether they seem to need help. */
export async function studentRows(
  { positions, activity, openPages }: Dependencies,
  students: Student[],
): Promise<StudentRow[]> {
  await activity.look(students);
  const found = await positions.of(students);
  return students.map((student, index) => {
    const { id, nickname, code } = student;
    const position = at(found, index);
    const online = openPages.isOnline(id);
    const idleMinutes = online && position.next ? activity.idleMinutes(id) : 0;
    const idle = idleMinutes >= STUCK_AFTER.minutes ? `nothing for ${idleMinutes} minutes` : undefined;
    return {
      id,
      nickname,
      personalCode: formatCode(code),
      studentId: student.studentId ?? undefined,
      email: student.email ?? undefined,
      online,
      ...placeOf(student, position),
      stuck: tooManyTries(position, positions) ?? idle,
    };
  });
}

type Place = Pick<StudentRow, 'lesson' | 'section' | 'assignment' | 'steps' | 'stepsDone'>;

function placeOf(student: Student, { lesson, next }: Position): Place {
  const paper = partsOfPaperId(student.lesson ?? '');
  if (paper) return { ...paper, section: 'In an assignment', steps: 0, stepsDone: 0 };
  if (!lesson)
    return {
      section: student.lesson ? 'Their lesson has left the course' : undefined,
      steps: 0,
      stepsDone: 0,
    };

  const steps = lesson.blocks.filter(isRequiredStep);
  return {
    lesson: lesson.id,
    section: next && exercisesOf(lesson).find((exercise) => exercise.steps.includes(next))?.heading?.text,
    steps: steps.length,
    stepsDone: next ? steps.indexOf(next) : steps.length,
  };
}

/** Wrong tries follow a student to other lessons until they finish a question, and stand for as long as it bars their way. */
function tooManyTries({ lesson, next, openQuestions }: Position, positions: Positions): string | undefined {
  for (const question of openQuestions.filter(({ wrongTries }) => wrongTries >= STUCK_AFTER.tries)) {
    const asking = positions.lessonThatAsks(question);
    const isHere = question.lesson === lesson?.id;
    const barsTheWay = isHere && question.step === next?.id;
    if (!asking || (question.movedOn && !barsTheWay)) continue;
    return `${question.wrongTries} wrong tries${isHere ? '' : ` in ${asking.title}`}`;
  }
  return undefined;
}
