// Marks, gathered by assignment and by student.
import { setImmediate } from 'node:timers/promises';
import type { Grade, Gradebook, OwnAssignment } from '../../labs/api/assignments';
import { at } from '../../labs/basics/lists';
import { lessonsOf, type Assignments } from '../assignments/assignments';
import { isLate, markOf, timeNow, totalOf, withholdsFeedback } from '../assignments/marks';
import { paperId } from '../assignments/paper-id';
import { questionsOf } from '../assignments/papers';
import type { StoredAssignment } from '../store/assignment-store';
import type { Student } from '../store/class-store';
import type { MarkStore } from '../store/mark-store';

export interface GradeSources {
  assignments: Assignments;
  stores: { marks: MarkStore };
}

export function gradeOf(
  { assignments, stores }: GradeSources,
  assignment: StoredAssignment,
  learner: string,
): Grade {
  const terms = assignments.termsFor(assignment, learner);
  const marks = lessonsOf(assignment).flatMap((lesson) => {
    const recordOf = stores.marks.records([learner, paperId(assignment.id, lesson)]);
    return questionsOf(assignment, lesson).map((question) =>
      markOf(question, recordOf(question.step), terms),
    );
  });
  return {
    assignment: assignment.id,
    variant: assignments.variantFor(assignment, learner),
    due: terms.due,
    extended: terms.due !== assignment.due,
    points: totalOf(marks),
    late: marks.some(({ lateTries }) => lateTries > 0),
    marks,
  };
}

export async function gradebookOf(sources: GradeSources, students: Student[]): Promise<Gradebook> {
  const { all } = sources.assignments;
  const assignments = all.map(({ id }) => sources.assignments.describe(id));
  const rows = [];
  for (const { id, nickname, studentId, email } of students) {
    const grades = all.map((assignment) => gradeOf(sources, assignment, id));
    rows.push({
      id,
      name: nickname,
      studentId: studentId ?? undefined,
      email: email ?? undefined,
      total: totalOf(grades),
      grades,
    });
    // The class may still be working, so its requests are let in between students.
    await setImmediate();
  }
  return { version: 1, assignments, students: rows };
}

export function ownAssignments(sources: GradeSources, learner: string): OwnAssignment[] {
  const now = timeNow();
  return sources.assignments.all.map((assignment) => {
    const terms = sources.assignments.termsFor(assignment, learner);
    const { points, marks } = gradeOf(sources, assignment, learner);
    const papers = lessonsOf(assignment).map((lesson) => {
      const questions = questionsOf(assignment, lesson);
      return {
        id: paperId(assignment.id, lesson),
        title: at(questions, 0).lessonTitle,
        questions: questions.length,
        answered: marks.filter((mark) => mark.lesson === lesson && mark.tries > 0).length,
      };
    });
    return {
      ...terms,
      id: assignment.id,
      points: totalOf(assignment.questions),
      pastDue: isLate(now, terms),
      earned: withholdsFeedback(terms, now) ? undefined : points,
      papers,
    };
  });
}
