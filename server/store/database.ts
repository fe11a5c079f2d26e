import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { messageOf } from '../../labs/basics/errors';
import { explainDatabaseError } from './database-errors';

/** Each entry takes the schema one version on. Released entries are never edited. `action` holds a step's id. */
const MIGRATIONS = [
  `CREATE TABLE learners (id TEXT PRIMARY KEY, machine TEXT) STRICT;
   CREATE TABLE guesses (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, value REAL NOT NULL,
     at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE attempts (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, attempt TEXT NOT NULL,
     at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP) STRICT;
   CREATE INDEX attempts_by_lesson ON attempts (learner, lesson);
   CREATE TABLE hints (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, taken INTEGER NOT NULL,
     PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE runs (
     id TEXT PRIMARY KEY, learner TEXT NOT NULL, lesson TEXT, action TEXT, status TEXT NOT NULL,
     at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, result TEXT NOT NULL) STRICT;
   CREATE INDEX runs_by_lesson ON runs (learner, lesson, action, status);
   CREATE TABLE machines (learner TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (learner, id)) STRICT;`,
  `CREATE TABLE drafts (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, text TEXT NOT NULL,
     PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE students (
     id TEXT PRIMARY KEY, nickname TEXT NOT NULL, code TEXT NOT NULL UNIQUE, lesson TEXT, removed INTEGER NOT NULL DEFAULT 0) STRICT;
   CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
   CREATE INDEX attempts_of_class ON attempts (lesson);`,
  // `asked` is left null here, since filling it in takes the lessons: see learning/recover-work.ts.
  `ALTER TABLE guesses ADD COLUMN asked TEXT;
   ALTER TABLE attempts ADD COLUMN asked TEXT;
   ALTER TABLE runs ADD COLUMN for_class INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE runs ADD COLUMN digest TEXT;
   UPDATE runs SET digest = json_remove(
     result, '$.measurements', '$.findings', '$.steps', '$.skipped', '$.timelines', '$.pages', '$.sensors', '$.tables',
     '$.curve', '$.routes', '$.charted', '$.featured', '$.ranOn.machine')
   WHERE lesson IS NOT NULL;`,
];

/** No booleans: binding one aborts the process. */
type Value = string | number | null;

export class Database {
  private readonly statements = new Map<string, Sqlite.Statement>();

  private constructor(private readonly sqlite: Sqlite.Database) {}

  static open(directory: string): Database {
    const file = join(directory, 'lanelab.db');
    try {
      mkdirSync(directory, { recursive: true });
      const database = new Database(new Sqlite(file));
      database.migrate();
      return database;
    } catch (error) {
      const why =
        explainDatabaseError(error) ??
        `${messageOf(error)}. The file was left as it is. Choose another folder with --data.`;
      throw new Error(`Cannot open ${file}. ${why}`, { cause: error });
    }
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.statement(sql).run(values).changes;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.statement(sql).all(values) as Row[];
  }

  /** Keeps all that `write` writes, or none of it. */
  transaction<T>(write: () => T): T {
    this.sqlite.exec('BEGIN IMMEDIATE');
    try {
      const result = write();
      this.sqlite.exec('COMMIT');
      return result;
    } catch (error) {
      // After a full disk SQLite has rolled back by itself, and a second try would hide the cause.
      if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.sqlite.close();
  }

  private statement(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private migrate(): void {
    const version = this.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0;
    if (version > MIGRATIONS.length) throw new Error('It was written by a newer Lane Lab');
    this.sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA busy_timeout = 2000');
    if (version === MIGRATIONS.length) return;
    this.transaction(() => {
      for (const migration of MIGRATIONS.slice(version)) this.sqlite.exec(migration);
      this.sqlite.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }
}
