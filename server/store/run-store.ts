import type { RunSummary } from '../../labs/api';
import type { Result, Status } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import type { Database } from './database';

const SUMMARY_FIELDS = ['experiment', 'machineName', 'adapter', 'changes', 'source', 'status', 'params'];

/** Every run's result, with its learner, and with its lesson and step if it was made for one. */
export class RunStore {
  constructor(private readonly database: Database) {}

  add(id: string, learner: string, result: Result, exercise?: RunRequest['exercise']): void {
    this.database.run(
      'INSERT INTO runs (id, learner, lesson, action, status, result) VALUES (?, ?, ?, ?, ?, ?)',
      id,
      learner,
      exercise?.lesson ?? null,
      exercise?.id ?? null,
      result.status,
      JSON.stringify(result),
    );
  }

  finish(ids: string[], result: Result): void {
    const sql = 'UPDATE runs SET status = ?, result = ? WHERE id IN (SELECT value FROM json_each(?))';
    this.database.run(sql, result.status, JSON.stringify(result), JSON.stringify(ids));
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

  /** Newest first, without their results. */
  inLesson(learner: string, lesson: string) {
    return this.database.all<{ id: string; step: string; status: Status }>(
      'SELECT id, action AS step, status FROM runs WHERE learner = ? AND lesson = ? ORDER BY rowid DESC',
      learner,
      lesson,
    );
  }

  /** The ids of a learner's runs on one machine, newest first. */
  onMachine(learner: string, machine: string): string[] {
    const sql = "SELECT id FROM runs WHERE learner = ? AND result ->> 'machine' = ? ORDER BY rowid DESC";
    return this.database.all<{ id: string }>(sql, learner, machine).map(({ id }) => id);
  }
}
