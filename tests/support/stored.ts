// Looks into a lab's database, for what no route would tell.
import { join } from 'node:path';
import Sqlite from 'libsql';

export function storedRows(data, sql, ...values) {
  const database = new Sqlite(join(data, 'lanelab.db'));
  try {
    return database.prepare(sql).all(values);
  } finally {
    database.close();
  }
}

/** Of one student, or else of everyone. */
export function storedRunIds(data, nickname = null) {
  const sql = `SELECT runs.id FROM runs LEFT JOIN students ON students.id = runs.learner
    WHERE ?1 IS NULL OR nickname = ?1`;
  return storedRows(data, sql, nickname).map(({ id }) => id);
}
