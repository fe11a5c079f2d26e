import type { AssignedQuestion, Terms } from '../../labs/api/assignments';
import type { Database } from './database';

/** The solution of the assignment's question `step` is much of the starter of the same lesson's `later` one. */
export interface Giveaway {
  lesson: string;
  step: string;
  later: string;
}

export interface StoredAssignment extends Terms {
  id: string;
  /** A student's variant is this and their number, added up. */
  seed: number;
  questions: AssignedQuestion[];
  giveaways: Giveaway[];
}

/** A lesson as it was when it was set: its text, and by their names the files that it reads. */
interface LessonCopy {
  text: string;
  files: Record<string, string>;
}

export interface Extension {
  assignment: string;
  learner: string;
  due: string;
}

/** What the instructor has set. A removed assignment stays, with its work, out of reach. */
export class AssignmentStore {
  constructor(private readonly database: Database) {}

  assignments(): StoredAssignment[] {
    return this.database
      .all<{ assignment: string }>('SELECT assignment FROM assignments WHERE removed = 0 ORDER BY rowid')
      .map(({ assignment }) => JSON.parse(assignment) as StoredAssignment);
  }

  /** `copies` are by lesson, and are all that the assignment has from now on. */
  save(assignment: StoredAssignment, copies: ReadonlyMap<string, LessonCopy>): void {
    const { database } = this;
    const { id } = assignment;
    database.transaction(() => {
      database.run(
        'INSERT INTO assignments (id, assignment) VALUES (?, ?) ON CONFLICT DO UPDATE SET assignment = excluded.assignment',
        id,
        JSON.stringify(assignment),
      );
      database.run('DELETE FROM lesson_copies WHERE assignment = ?', id);
      for (const [lesson, copy] of copies)
        database.run('INSERT INTO lesson_copies VALUES (?, ?, ?)', id, lesson, JSON.stringify(copy));
    });
  }

  remove(id: string): void {
    this.database.run('UPDATE assignments SET removed = 1 WHERE id = ?', id);
  }

  /** By lesson. */
  copies(assignment: string): Map<string, LessonCopy> {
    const sql = 'SELECT lesson, copy FROM lesson_copies WHERE assignment = ?';
    const rows = this.database.all<{ lesson: string; copy: string }>(sql, assignment);
    return new Map(rows.map(({ lesson, copy }) => [lesson, JSON.parse(copy) as LessonCopy]));
  }

  extensions(assignment: string): Extension[] {
    return this.database.all<Extension>('SELECT * FROM extensions WHERE assignment = ?', assignment);
  }

  extension(assignment: string, learner: string): string | undefined {
    const sql = 'SELECT due FROM extensions WHERE assignment = ? AND learner = ?';
    return this.database.all<{ due: string }>(sql, assignment, learner)[0]?.due;
  }

  extend({ assignment, learner, due }: Extension): void {
    this.database.run('INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)', assignment, learner, due);
  }

  removeExtension(assignment: string, learner: string): void {
    this.database.run('DELETE FROM extensions WHERE assignment = ? AND learner = ?', assignment, learner);
  }

  /** A student's place in the order of enrolment, from 1. Anyone else has 0. */
  numberOf(learner: string): number {
    const sql = 'SELECT number FROM students WHERE id = ?';
    return this.database.all<{ number: number }>(sql, learner)[0]?.number ?? 0;
  }
}
