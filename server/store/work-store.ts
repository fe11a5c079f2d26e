import { at } from '../../labs/basics/lists';
import type { Attempt } from '../../labs/lesson/work';
import type { Database } from './database';

export type LessonKey = [learner: string, lesson: string];
export type StepKey = [...LessonKey, action: string];

const TABLES = ['guesses', 'attempts', 'hints', 'drafts'] as const;

/** Each learner's guesses, answers, hints and drafts. */
export class WorkStore {
  constructor(private readonly database: Database) {}

  /** Locks all the points of a guess at once. Gives false if it is already locked. */
  addGuess(key: LessonKey, points: [action: string, value: number][]): boolean {
    const rows = points.map(() => '(?, ?, ?, ?)').join();
    const sql = `INSERT OR IGNORE INTO guesses (learner, lesson, action, value) VALUES ${rows}`;
    return this.database.run(sql, ...points.flatMap((point) => [...key, ...point])) > 0;
  }

  addAttempt(key: StepKey, attempt: Attempt): void {
    this.database.run(
      'INSERT INTO attempts (learner, lesson, action, attempt) VALUES (?, ?, ?, ?)',
      ...key,
      JSON.stringify(attempt),
    );
  }

  takeHint(key: StepKey): void {
    this.database.run(
      'INSERT INTO hints VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET taken = taken + 1',
      ...key,
    );
  }

  saveDraft(key: StepKey, text: string): void {
    this.database.run('INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)', ...key, text);
  }

  drafts(key: LessonKey) {
    return this.select<{ text: string }>('drafts', 'text', key);
  }

  guesses(key: LessonKey) {
    return this.select<{ value: number }>('guesses', 'value', key);
  }

  attempts(key: LessonKey) {
    return this.select<{ attempt: string }>('attempts', 'attempt', key).map(({ action, attempt }) => ({
      action,
      attempt: JSON.parse(attempt) as Attempt,
    }));
  }

  hints(key: LessonKey) {
    return this.select<{ taken: number }>('hints', 'taken', key);
  }

  /** The guesses that are locked, and the questions that are over. */
  settled(key: LessonKey): string[] {
    const of = (table: string) => `SELECT action FROM ${table} WHERE learner = ? AND lesson = ?`;
    const sql = `${of('guesses')} UNION ${of('attempts')} AND attempt ->> 'verdict' != 'wrong'`;
    return this.database.all<{ action: string }>(sql, ...key, ...key).map(({ action }) => action);
  }

  /** The wrong tries at one action, and the minutes since the learner last did anything in the lesson. */
  struggle([learner, lesson, action]: StepKey): { tries: number; minutes: number | null } {
    const times = ['guesses', 'attempts', 'runs'].map(
      (table) => `SELECT at FROM ${table} WHERE learner = ?1 AND lesson = ?2`,
    );
    const sql = `SELECT (SELECT count(*) FROM attempts WHERE learner = ?1 AND lesson = ?2 AND action = ?3) AS tries,
      (unixepoch() - unixepoch(max(at))) / 60 AS minutes FROM (${times.join(' UNION ALL ')})`;
    return at(this.database.all(sql, learner, lesson, action), 0);
  }

  /** Everyone's, in the order that they were made. */
  allIn(lesson: string) {
    type Row = { learner: string; action: string };
    const rows = <More>(table: string, column: string) =>
      this.database.all<Row & More>(
        `SELECT learner, action, ${column} FROM ${table} WHERE lesson = ? ORDER BY rowid`,
        lesson,
      );
    return {
      guesses: rows<{ value: number }>('guesses', 'value'),
      attempts: rows<{ attempt: string }>('attempts', 'attempt').map((row) => ({
        ...row,
        attempt: JSON.parse(row.attempt) as Attempt,
      })),
    };
  }

  /** The lesson's runs are kept, but no longer count towards it. */
  clear(key: LessonKey): void {
    this.database.transaction(() => {
      for (const table of TABLES) {
        this.database.run(`DELETE FROM ${table} WHERE learner = ? AND lesson = ?`, ...key);
      }
      this.database.run(
        'UPDATE runs SET lesson = NULL, action = NULL WHERE learner = ? AND lesson = ?',
        ...key,
      );
    });
  }

  private select<Row>(table: (typeof TABLES)[number], column: keyof Row & string, key: LessonKey) {
    const sql = `SELECT action, ${column} FROM ${table} WHERE learner = ? AND lesson = ? ORDER BY rowid`;
    return this.database.all<Row & { action: string }>(sql, ...key);
  }
}
