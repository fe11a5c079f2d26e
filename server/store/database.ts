import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { messageOf } from '../../labs/basics/errors';
import { explainDatabaseError } from './database-errors';
import { MIGRATIONS } from './migrations';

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

  /** For statements that take no values, and are run once. */
  exec(sql: string): void {
    this.sqlite.exec(sql);
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.statement(sql).run(values).changes;
  }

  /** Gives the new row's id. */
  insert(sql: string, ...values: Value[]): number {
    return Number(this.statement(sql).run(values).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.statement(sql).all(values) as Row[];
  }

  /** Keeps all that `write` writes, or none of it. Inside another transaction, it is a part of that one. */
  transaction<T>(write: () => T): T {
    if (this.sqlite.inTransaction) return write();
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
    // FULL waits for the disk at each commit, so that work which was acknowledged also outlasts a power cut.
    this.sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 2000');
    if (version === MIGRATIONS.length) return;
    this.transaction(() => {
      for (const migration of MIGRATIONS.slice(version)) {
        if (typeof migration === 'string') this.exec(migration);
        else migration(this);
      }
      this.sqlite.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }
}
