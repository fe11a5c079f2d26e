import { setImmediate } from 'node:timers/promises';
import type { ReportEntry, ReportedRun } from '../../labs/api/report';
import type { LessonReport, Reports } from '../learning/report/reports';
import { asCsv } from '../runs/csv';
import type { Student } from '../store/class-store';

function runLine({ numbers, changed, text, source }: ReportedRun): string {
  return `Run ${numbers.join(', ')}${changed && ` (${changed})`}, ${source}. ${text}`;
}

const ENTRY_COLUMNS: Record<string, (entry: ReportEntry) => unknown> = {
  step: ({ step }) => step,
  kind: ({ kind }) => kind,
  answer: ({ answer }) => answer,
  verdict: ({ verdict }) => verdict,
  tries: ({ tries }) => tries,
  hints: ({ hints }) => hints,
  detail: ({ detail }) => detail,
  response: ({ response }) => response,
  solution: ({ solution }) => solution,
  notes: ({ notes }) => notes?.join('\n'),
  runs: ({ runs }) => runs?.map(runLine).join('\n'),
  code: ({ code }) => code,
};
const HEADER = ['student', 'lesson', ...Object.keys(ENTRY_COLUMNS)];

/** A row for each step that a student has taken, or one empty row if they have taken none. */
function rowsOf(nickname: string, lessons: LessonReport[]): unknown[][] {
  const cells = Object.values(ENTRY_COLUMNS);
  const rows = lessons.flatMap(({ id, entries }) =>
    entries.map((entry) => [nickname, id, ...cells.map((cell) => cell(entry))]),
  );
  if (rows.length > 0) return rows;
  return [[nickname, '', ...cells.map(() => '')]];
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
