// One server at a time for each data folder.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import Sqlite from 'libsql';
import { messageOf } from '../../labs/basics/errors';

const LOCK_FILE = 'lanelab.lock';
/** Says who has the lock, for the message of a server that is refused. It decides nothing. */
const HOLDER_FILE = 'lanelab.holder';
/** Long enough for a server that was just told to stop, and to settle it between two that start together. */
const WAIT_MS = 1500;

function inUseError(directory: string): Error {
  const file = join(directory, HOLDER_FILE);
  const holder = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return new Error(
    `Another Lane Lab is already using the data folder ${resolve(directory)}. ${holder}` +
      'Use that lab, or stop it first. To run a second one, give it a --data folder and a --port of its own.',
  );
}

/**
 * An open transaction on an empty database of its own. SQLite holds that with the operating system's lock on the
 * file, which is the same by every path, is not inherited by child processes, and ends when the process does.
 */
export class DataLock {
  private constructor(
    private readonly sqlite: Sqlite.Database,
    private readonly holderFile: string,
  ) {}

  static take(directory: string): DataLock {
    const file = join(directory, LOCK_FILE);
    const holderFile = join(directory, HOLDER_FILE);
    let sqlite: Sqlite.Database | undefined;
    try {
      mkdirSync(directory, { recursive: true });
      sqlite = new Sqlite(file);
      // With no journal nothing is written, so the lock can be had on a full disk.
      sqlite.exec(`PRAGMA busy_timeout = ${WAIT_MS}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
      rmSync(holderFile, { force: true });
      return new DataLock(sqlite, holderFile);
    } catch (error) {
      sqlite?.close();
      if ((error as { code?: string }).code === 'SQLITE_BUSY') throw inUseError(directory);
      throw new Error(`Cannot open ${file}. ${messageOf(error)}. Choose another folder with --data.`, {
        cause: error,
      });
    }
  }

  announce(url: string): void {
    try {
      writeFileSync(this.holderFile, `It is at ${url}, and is process ${process.pid} on ${hostname()}. `);
    } catch {
      // On a full disk the lab still serves, and a second server is refused without these details.
    }
  }

  release(): void {
    if (!this.sqlite.open) return;
    rmSync(this.holderFile, { force: true });
    this.sqlite.exec('ROLLBACK');
    this.sqlite.close();
  }
}
