import { at } from '../../labs/basics/lists';
import type { Attempt, Verdict } from '../../labs/lesson/work';
import type { Database } from './database';

export type LessonKey = [learner: string, lesson: string];
export type StepKey = [...LessonKey, step: string];

const TABLES = ['guesses', 'attempts', 'hints', 'drafts'] as const;
type Table = (typeof TABLES)[number];

const parseAttempt = (json: string) => JSON.parse(json) as Attempt;

/** Each learner's guesses, answers, hints and drafts. Rows are given in the order that they were made. */
export class WorkStore {
  constructor(private readonly database: Database) {}

  /** Locks all the points of a guess at once. Gives false if it is already locked. */
  addGuess(key: LessonKey, points: { step: string; value: number }[]): boolean {
    const rows = points.map(() => '(?, ?, ?, ?)').join();
    const values = points.flatMap(({ step, value }) => [...key, step, value]);
    const sql = `INSERT OR IGNORE INTO guesses (learner, lesson, action, value) VALUES ${rows}`;
    return this.database.run(sql, ...values) > 0;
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
    return this.ofLearner<{ text: string }>('drafts', 'text', key);
  }

  guesses(key: LessonKey) {
    return this.ofLearner<{ value: number }>('guesses', 'value', key);
  }

  attempts(key: LessonKey) {
    const rows = this.ofLearner<{ attempt: string }>('attempts', 'attempt', key);
    return rows.map((row) => ({ ...row, attempt: parseAttempt(row.attempt) }));
  }

  /** The attempts without their replies, which are long. */
  verdicts(key: LessonKey) {
    return this.ofLearner<{ verdict: Verdict }>('attempts', "attempt ->> 'verdict' AS verdict", key);
  }

  hints(key: LessonKey) {
    return this.ofLearner<{ taken: number }>('hints', 'taken', key);
  }

  everyonesGuesses(lesson: string) {
    return this.ofEveryone<{ value: number }>('guesses', 'value', lesson);
  }

  everyonesAttempts(lesson: string) {
    const rows = this.ofEveryone<{ attempt: string }>('attempts', 'attempt', lesson);
    return rows.map((row) => ({ ...row, attempt: parseAttempt(row.attempt) }));
  }

  /** The tries at one step, and the minutes since the learner last did anything in the lesson, if they ever did. */
  activity(key: StepKey): { tries: number; idleMinutes: number | null } {
    const sql = `
      SELECT
        (SELECT count(*) FROM attempts WHERE learner = ?1 AND lesson = ?2 AND action = ?3) AS tries,
        (unixepoch() - unixepoch(max(at))) / 60 AS idleMinutes
      FROM (
        SELECT at FROM guesses WHERE learner = ?1 AND lesson = ?2
        UNION ALL SELECT at FROM attempts WHERE learner = ?1 AND lesson = ?2
        UNION ALL SELECT at FROM runs WHERE learner = ?1 AND lesson = ?2)`;
    return at(this.database.all(sql, ...key), 0);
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

  private ofLearner<Row>(table: Table, column: string, key: LessonKey) {
    const sql = `SELECT action AS step, ${column} FROM ${table} WHERE learner = ? AND lesson = ? ORDER BY rowid`;
    return this.database.all<Row & { step: string }>(sql, ...key);
  }

  private ofEveryone<Row>(table: Table, column: string, lesson: string) {
    const sql = `SELECT learner, action AS step, ${column} FROM ${table} WHERE lesson = ? ORDER BY rowid`;
    return this.database.all<Row & { learner: string; step: string }>(sql, lesson);
  }
}
