import type { RunSummary } from '../../labs/api';
import type { Result, Status } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import type { Database } from './database';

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

  /** All of the work's rows, or none. */
  together<T>(work: () => T): T {
    return this.database.transaction(work);
  }

  result(learner: string, id: string): Result | undefined {
    const [row] = this.database.all<{ result: string }>(
      'SELECT result FROM runs WHERE id = ? AND learner = ?',
      id,
      learner,
    );
    return row && (JSON.parse(row.result) as Result);
  }

  recent(learner: string, count: number): RunSummary[] {
    const fields = ['experiment', 'machineName', 'adapter', 'changes', 'source', 'status', 'params'].map(
      (name) => `'${name}', result -> '${name}'`,
    );
    const summary = `json_object('id', id, 'at', strftime('%Y-%m-%dT%H:%M:%SZ', at), ${fields.join()})`;
    return this.database
      .all<{ summary: string }>(
        `SELECT ${summary} AS summary FROM runs WHERE learner = ? ORDER BY rowid DESC LIMIT ?`,
        learner,
        count,
      )
      .map((row) => JSON.parse(row.summary) as RunSummary);
  }

  /** Who has made each of a lesson's runs to its end. */
  doneIn(lesson: string) {
    const sql =
      "SELECT DISTINCT learner, action FROM runs WHERE lesson = ? AND status IN ('ok', 'corrupt', 'hung')";
    return this.database.all<{ learner: string; action: string }>(sql, lesson);
  }

  /** Newest first, without their results. */
  inLesson(learner: string, lesson: string) {
    return this.database.all<{ id: string; action: string; status: Status }>(
      'SELECT id, action, status FROM runs WHERE learner = ? AND lesson = ? ORDER BY rowid DESC',
      learner,
      lesson,
    );
  }
}
