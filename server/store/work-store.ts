import { at } from '../../labs/basics/lists';
import type { Asked, Attempt, Verdict } from '../../labs/lesson/work';
import type { Database } from './database';
import { OverviewStore } from './overview-store';

export type LessonKey = [learner: string, lesson: string];
export type StepKey = [...LessonKey, step: string];

const TABLES = ['guesses', 'attempts', 'hints', 'drafts'] as const;
type Table = (typeof TABLES)[number];

const parseAttempt = (json: string) => JSON.parse(json) as Attempt;
const parseAsked = (json: string | null) => (json === null ? undefined : (JSON.parse(json) as Asked));

/** A guess or an attempt from before the lab kept what it was made against. */
export interface OldRow {
  table: 'guesses' | 'attempts';
  row: number;
  learner: string;
  step: string;
  at: string;
  attempt?: Attempt;
}

/** Each learner's guesses, answers, hints and drafts. Rows are given in the order that they were made. */
export class WorkStore {
  readonly overview: OverviewStore;

  constructor(private readonly database: Database) {
    this.overview = new OverviewStore(database);
  }

  /** Locks all the points of a guess at once. The last holds `asked`. Gives false if it is already locked. */
  addGuess(key: LessonKey, points: { step: string; value: number }[], asked: Asked): boolean {
    const sql =
      'INSERT OR REPLACE INTO guesses (learner, lesson, action, value, asked) VALUES (?, ?, ?, ?, ?)';
    const last = at(points, -1);
    return this.database.transaction(() => {
      if (this.guesses(key).some(({ step }) => step === last.step)) return false;
      for (const point of points)
        this.database.run(
          sql,
          ...key,
          point.step,
          point.value,
          point === last ? JSON.stringify(asked) : null,
        );
      return true;
    });
  }

  /** A mystery's attempts have no `asked`, since its seed fixes all that they are made against. */
  addAttempt(key: StepKey, attempt: Attempt, asked?: Asked): void {
    this.database.run(
      'INSERT INTO attempts (learner, lesson, action, attempt, asked) VALUES (?, ?, ?, ?, ?)',
      ...key,
      JSON.stringify(attempt),
      asked ? JSON.stringify(asked) : null,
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

  /** What each guess was made against, and then each attempt. */
  asked(key: LessonKey): { step: string; asked: Asked }[] {
    return (['guesses', 'attempts'] as const)
      .flatMap((table) => this.ofLearner<{ asked: string | null }>(table, 'asked', key))
      .flatMap((row) => {
        const asked = parseAsked(row.asked);
        return asked ? { step: row.step, asked } : [];
      });
  }

  /** The lessons that have old rows. The earlier points of a curve, whose ids hold a dot, never have `asked`. */
  lessonsWithOldRows(): string[] {
    const sql = `SELECT lesson FROM guesses WHERE asked IS NULL AND action NOT LIKE '%.%'
      UNION SELECT lesson FROM attempts WHERE asked IS NULL`;
    return this.database.all<{ lesson: string }>(sql).map(({ lesson }) => lesson);
  }

  oldRows(lesson: string): OldRow[] {
    const sql = `
      SELECT 'guesses' AS "table", rowid AS row, learner, action AS step, at, NULL AS attempt
        FROM guesses WHERE lesson = ?1 AND asked IS NULL
      UNION ALL SELECT 'attempts', rowid, learner, action, at, attempt
        FROM attempts WHERE lesson = ?1 AND asked IS NULL`;
    return this.database
      .all<Omit<OldRow, 'attempt'> & { attempt: string | null }>(sql, lesson)
      .map((row) => ({ ...row, attempt: row.attempt === null ? undefined : parseAttempt(row.attempt) }));
  }

  /** Fills in all these rows, or none. */
  completeOldRows(rows: (OldRow & { asked: Asked })[]): void {
    this.database.transaction(() => {
      for (const { table, row, asked, attempt } of rows) {
        this.database.run(`UPDATE ${table} SET asked = ? WHERE rowid = ?`, JSON.stringify(asked), row);
        if (attempt)
          this.database.run('UPDATE attempts SET attempt = ? WHERE rowid = ?', JSON.stringify(attempt), row);
      }
    });
  }

  /** The attempts without their replies, which are long. */
  verdicts(key: LessonKey) {
    return this.ofLearner<{ verdict: Verdict }>('attempts', "attempt ->> 'verdict' AS verdict", key);
  }

  hints(key: LessonKey) {
    return this.ofLearner<{ taken: number }>('hints', 'taken', key);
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
}
