import { stringify } from 'csv-stringify/sync';
import type { ReportEntry, ReportedRun } from '../../labs/api/report';
import { pacer } from '../basics/pace';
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

/** It is made a student at a time, since the class may still be working. No cell can be taken for a formula. */
export async function classAsCsv(reports: Reports, students: Student[]): Promise<Buffer> {
  const pace = pacer();
  const parts = [Buffer.from(asCsv([HEADER]))];
  for (const { id, nickname } of students) {
    const rows = rowsOf(nickname, await reports.lessonsOf(id));
    parts.push(Buffer.from(stringify(rows, { escape_formulas: true })));
    await pace();
  }
  return Buffer.concat(parts);
}
