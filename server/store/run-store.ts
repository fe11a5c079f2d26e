import type { RunSummary } from '../../labs/api';
import { digestOf, type Digest } from '../../labs/lesson/step-run';
import { PROGRAM } from '../../labs/result/program';
import type { Result, Status } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import type { Database } from './database';
import { resultHash } from './migrations';

const SUMMARY_FIELDS = ['experiment', 'machineName', 'adapter', 'changes', 'source', 'status', 'params'];
const WITH_RESULTS = 'runs JOIN results ON results.id = runs.result_id';

/** The step that a run counts as. Requests call it `exercise`. */
export type LessonStep = NonNullable<RunRequest['exercise']> & { forClass?: boolean };

export interface StoredRun {
  id: string;
  step: string;
  at: string;
  forClass: boolean;
  digest: Digest;
}

/**
 * Every run's result, with its learner, and with its lesson and step if it was made for one. Runs with equal results
 * share one row of `results`, which a trigger drops when its last run has been given another.
 */
export class RunStore {
  /** So that a result which a whole class is given is serialised once. A result never changes after it is made. */
  private readonly hashes = new WeakMap<Result, string>();

  constructor(private readonly database: Database) {}

  add(id: string, learner: string, result: Result, step?: LessonStep): void {
    this.database.transaction(() =>
      this.database.run(
        'INSERT INTO runs (id, learner, lesson, action, for_class, status, result_id) VALUES (?, ?, ?, ?, ?, ?, ?)',
        id,
        learner,
        step?.lesson ?? null,
        step?.id ?? null,
        Number(step?.forClass ?? false),
        result.status,
        this.saveResult(result),
      ),
    );
  }

  finish(ids: string[], result: Result): void {
    if (ids.length === 0) return;
    this.database.transaction(() =>
      this.database.run(
        'UPDATE runs SET status = ?, result_id = ? WHERE id IN (SELECT value FROM json_each(?))',
        result.status,
        this.saveResult(result),
        JSON.stringify(ids),
      ),
    );
  }

  /** A learner's runs in a lesson, oldest first. `at` is when each was asked for. */
  digests(learner: string, lesson: string): StoredRun[] {
    const sql = `SELECT runs.id, action AS step, at, for_class AS forClass, digest FROM ${WITH_RESULTS}
      WHERE learner = ? AND lesson = ? ORDER BY runs.rowid`;
    type Row = Omit<StoredRun, 'forClass' | 'digest'> & { forClass: number; digest: string };
    return this.database
      .all<Row>(sql, learner, lesson)
      .map((row) => ({ ...row, forClass: row.forClass === 1, digest: JSON.parse(row.digest) as Digest }));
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
      `SELECT result FROM ${WITH_RESULTS} WHERE runs.id = ? AND learner = ?`,
      id,
      learner,
    );
    return row && (JSON.parse(row.result) as Result);
  }

  /** Newest first. It reads only each result's summary. */
  recent(learner: string, count: number): RunSummary[] {
    const fields = SUMMARY_FIELDS.map((name) => `'${name}', summary -> '${name}'`).join();
    const run = `json_object('id', runs.id, 'at', strftime('%Y-%m-%dT%H:%M:%SZ', at), ${fields})`;
    const sql = `SELECT ${run} AS run FROM ${WITH_RESULTS} WHERE learner = ? ORDER BY runs.rowid DESC LIMIT ?`;
    const rows = this.database.all<{ run: string }>(sql, learner, count);
    return rows.map((row) => JSON.parse(row.run) as RunSummary);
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
    const sql = `SELECT runs.id FROM ${WITH_RESULTS}
      WHERE learner = ? AND summary ->> 'machine' = ? AND summary ->> 'experiment' != ? ORDER BY runs.rowid DESC`;
    return this.database.all<{ id: string }>(sql, learner, machine, PROGRAM).map(({ id }) => id);
  }

  /** Gives the id of the result's row, which it adds if no run has an equal result. */
  private saveResult(result: Result): number {
    const knownHash = this.hashes.get(result);
    const knownId = knownHash === undefined ? undefined : this.resultId(knownHash);
    if (knownId !== undefined) return knownId;

    const text = JSON.stringify(result);
    const digest = JSON.stringify(digestOf(result));
    const hash = resultHash(text, digest);
    this.hashes.set(result, hash);
    const insert = 'INSERT INTO results (hash, digest, result) VALUES (?, ?, ?)';
    return this.resultId(hash) ?? this.database.insert(insert, hash, digest, text);
  }

  private resultId(hash: string): number | undefined {
    return this.database.all<{ id: number }>('SELECT id FROM results WHERE hash = ?', hash)[0]?.id;
  }
}
