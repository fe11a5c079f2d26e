import { setImmediate } from 'node:timers/promises';
import type { LessonReport, Reports } from '../learning/report';
import { asCsv } from '../runs/csv';
import type { Student } from '../store/class-store';

const ENTRY_COLUMNS = ['step', 'kind', 'answer', 'verdict', 'tries', 'hints', 'detail'] as const;
const HEADER = ['student', 'lesson', ...ENTRY_COLUMNS];

/** A row for each step that a student has taken, or one empty row if they have taken none. */
function rowsOf(nickname: string, lessons: LessonReport[]): unknown[][] {
  const rows = lessons.flatMap(({ id, entries }) =>
    entries.map((entry) => [nickname, id, ...ENTRY_COLUMNS.map((column) => entry[column])]),
  );
  if (rows.length > 0) return rows;
  return [[nickname, '', ...ENTRY_COLUMNS.map(() => '')]];
}

export async function classAsCsv(reports: Reports, students: Student[]): Promise<string> {
  const rows: unknown[][] = [HEADER];
  for (const { id, nickname } of students) {
    rows.push(...rowsOf(nickname, await reports.lessonsOf(id)));
    // The class may still be working, so its requests are let in between students.
    await setImmediate();
  }
  return asCsv(rows);
}
