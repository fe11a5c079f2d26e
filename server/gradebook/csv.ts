// The gradebook for a spreadsheet or a learning system: a row for each student, and each assignment's total before its parts.
import type { Assignment, Grade, Gradebook, Mark } from '../../labs/api/assignments';
import { asCsv } from '../runs/csv';

export const STUDENT_COLUMNS = ['student', 'student_id', 'email', 'total'];

const nameOf = ({ lesson, step }: Pick<Mark, 'lesson' | 'step'>) => `${lesson}/${step}`;

function headingsOf({ title, questions }: Assignment): string[] {
  const parts = [...questions.map(nameOf), 'late', 'extended_to', 'comments'];
  return [title, ...parts.map((part) => `${title}: ${part}`)];
}

function cellsOf({ points, marks, late, extended, due }: Grade): unknown[] {
  const comments = marks.filter(({ comment }) => comment).map((mark) => `${nameOf(mark)}: ${mark.comment}`);
  return [
    points,
    ...marks.map((mark) => mark.points),
    late ? 'yes' : 'no',
    extended ? due : '',
    comments.join('\n'),
  ];
}

export function gradebookAsCsv({ assignments, students }: Gradebook): string {
  const header = [...STUDENT_COLUMNS, ...assignments.flatMap(headingsOf)];
  const rows = students.map(({ name, studentId, email, total, grades }) => [
    name,
    studentId,
    email,
    total,
    ...grades.flatMap(cellsOf),
  ]);
  return asCsv([header, ...rows]);
}
