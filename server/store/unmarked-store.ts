import type { Database } from './database';

/** Answers that have been accepted and are yet to be marked, so that a crash loses none. */
export class UnmarkedStore<Answer extends { id: string }> {
  constructor(private readonly database: Database) {}

  /** In the order that they came. */
  all(): Answer[] {
    return this.database
      .all<{ answer: string }>('SELECT answer FROM unmarked_answers ORDER BY rowid')
      .map(({ answer }) => JSON.parse(answer) as Answer);
  }

  add(answer: Answer): void {
    this.database.run('INSERT INTO unmarked_answers VALUES (?, ?)', answer.id, JSON.stringify(answer));
  }

  /** Together with all that `write` writes, so that no crash can have an answer marked twice. */
  remove(id: string, write?: () => void): void {
    this.database.transaction(() => {
      write?.();
      this.database.run('DELETE FROM unmarked_answers WHERE id = ?', id);
    });
  }
}
