import type { RunSummary } from '../../labs/api';
import { digestOf, type Digest } from '../../labs/lesson/step-run';
import { PROGRAM } from '../../labs/result/program';
import type { Result, Status } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import type { Database } from './database';

const SUMMARY_FIELDS = ['experiment', 'machineName', 'adapter', 'changes', 'source', 'status', 'params'];

/** The step that a run counts as. Requests call it `exercise`. */
export type LessonStep = NonNullable<RunRequest['exercise']> & { forClass?: boolean };

export interface StoredRun {
  id: string;
  step: string;
  at: string;
  forClass: boolean;
  digest: Digest;
}

/** Every run's result, with its learner, and with its lesson and step if it was made for one. */
export class RunStore {
  constructor(private readonly database: Database) {}

  add(id: string, learner: string, result: Result, step?: LessonStep): void {
    this.database.run(
      `INSERT INTO runs (id, learner, lesson, action, for_class, status, result, digest)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      id,
      learner,
      step?.lesson ?? null,
      step?.id ?? null,
      Number(step?.forClass ?? false),
      result.status,
      JSON.stringify(result),
      JSON.stringify(digestOf(result)),
    );
  }

  finish(ids: string[], result: Result): void {
    this.database.run(
      'UPDATE runs SET status = ?, result = ?, digest = ? WHERE id IN (SELECT value FROM json_each(?))',
      result.status,
      JSON.stringify(result),
      JSON.stringify(digestOf(result)),
      JSON.stringify(ids),
    );
  }

  /** A learner's runs in a lesson, oldest first. `at` is when each was asked for. */
  digests(learner: string, lesson: string): StoredRun[] {
    const sql = `SELECT id, action AS step, at, for_class AS forClass, digest FROM runs
      WHERE learner = ? AND lesson = ? ORDER BY rowid`;
    type Row = Omit<StoredRun, 'forClass' | 'digest'> & { forClass: number; digest: string };
    return this.database
      .all<Row>(sql, learner, lesson)
      .map((row) => ({ ...row, forClass: row.forClass === 1, digest: JSON.parse(row.digest) as Digest }));
  }

  /** The step that a run was made for, if it was made for one. */
  stepOf(learner: string, id: string): { lesson: string; id: string } | undefined {
    const sql = 'SELECT lesson, action AS id FROM runs WHERE id = ? AND learner = ? AND lesson IS NOT NULL';
    return this.database.all<{ lesson: string; id: string }>(sql, id, learner)[0];
  }

  /** The steps that these runs were made for, by run id. A run that was made for none is left out. */
  stepsOf(learner: string, ids: string[]): Map<string, { lesson: string; id: string }> {
    const sql = `SELECT id AS run, lesson, action AS id FROM runs
      WHERE runs.id IN (SELECT value FROM json_each(?)) AND learner = ? AND lesson IS NOT NULL`;
    const rows = this.database.all<{ run: string; lesson: string; id: string }>(
      sql,
      JSON.stringify(ids),
      learner,
    );
    return new Map(rows.map(({ run, ...step }) => [run, step]));
  }

  /** Keeps all the rows that `write` adds, or none. */
  transaction<T>(write: () => T): T {
    return this.database.transaction(write);
  }

  result(learner: string, id: string): Result | undefined {
    const [row] = this.database.all<{ result: string }>(
      'SELECT result FROM runs WHERE id = ? AND learner = ?',
      id,
      learner,
    );
    return row && (JSON.parse(row.result) as Result);
  }

  /** Newest first. SQLite picks the fields out, so that no whole result is parsed here. */
  recent(learner: string, count: number): RunSummary[] {
    const fields = SUMMARY_FIELDS.map((name) => `'${name}', result -> '${name}'`).join();
    const summary = `json_object('id', id, 'at', strftime('%Y-%m-%dT%H:%M:%SZ', at), ${fields})`;
    const sql = `SELECT ${summary} AS summary FROM runs WHERE learner = ? ORDER BY rowid DESC LIMIT ?`;
    const rows = this.database.all<{ summary: string }>(sql, learner, count);
    return rows.map((row) => JSON.parse(row.summary) as RunSummary);
  }

  /** How each learner's runs in a lesson have ended. It reads only an index, and no result. */
  everyonesStatuses(lesson: string) {
    const sql = 'SELECT DISTINCT learner, action AS step, status FROM runs WHERE lesson = ?';
    return this.database.all<{ learner: string; step: string; status: Status }>(sql, lesson);
  }

  /** Newest first. It reads only an index, and no result. */
  inLesson(learner: string, lesson: string) {
    return this.database.all<{ id: string; step: string; status: Status }>(
      'SELECT id, action AS step, status FROM runs WHERE learner = ? AND lesson = ? ORDER BY rowid DESC',
      learner,
      lesson,
    );
  }

  /** The ids of a learner's experiments on one machine, newest first. */
  onMachine(learner: string, machine: string): string[] {
    const sql = `SELECT id FROM runs WHERE learner = ? AND result ->> 'machine' = ? AND result ->> 'experiment' != ?
      ORDER BY rowid DESC`;
    return this.database.all<{ id: string }>(sql, learner, machine, PROGRAM).map(({ id }) => id);
  }
}
