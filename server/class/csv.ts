import { setImmediate } from 'node:timers/promises';
import type { Services } from '../http/services';
import { labReport } from '../learning/report';
import { asCsv } from '../runs/csv';
import type { Student } from '../store/class-store';

/** A row for each step that each student has taken, and one for a student who has taken none. */
export async function classAsCsv(services: Services, students: Student[]): Promise<string> {
  const rows: unknown[][] = [
    ['student', 'lesson', 'step', 'kind', 'answer', 'verdict', 'tries', 'hints', 'detail'],
  ];
  for (const { id, nickname } of students) {
    const own = (await labReport(services, id)).flatMap((lesson) =>
      lesson.entries.map(({ step, kind, answer, verdict, tries, hints, detail }) => [
        nickname,
        lesson.id,
        step,
        kind,
        answer,
        verdict,
        tries,
        hints,
        detail,
      ]),
    );
    rows.push(...(own.length > 0 ? own : [[nickname, ...Array<string>(8).fill('')]]));
    // The class may still be working.
    await setImmediate();
  }
  return asCsv(rows);
}
