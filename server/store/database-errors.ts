import { messageOf } from '../../labs/basics/errors';

/** What a failure of the database means for the user, or nothing if the error is not the database's. */
export function explainDatabaseError(error: unknown): string | undefined {
  const { code = '' } = error as { code?: string };
  const detail = `(${messageOf(error)})`;
  if (/^(SQLITE_(FULL|IOERR)|ENOSPC)/.test(code))
    return `The disk is full, or cannot be written ${detail}. Earlier work is safe: make room, and try again.`;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code))
    return `The lab's database is damaged ${detail}. It was left as it is: move it aside, or choose another folder with --data.`;
  return code.startsWith('SQLITE_')
    ? `The lab's database failed ${detail}. Earlier work is safe.`
    : undefined;
}
