import type { Asked, Attempt, Verdict } from '../../labs/lesson/work';
import type { Database } from './database';
import type { LessonKey, StepKey } from './work-store';

/** As much of an attempt as a mark rests on. */
export interface AttemptOutline {
  verdict: Verdict;
  /** When it was sent. */
  at: string;
}

export interface ChangedMark {
  /** Of what the question is worth, which may yet change. Null for a comment that leaves the mark as it is. */
  share: number | null;
  comment: string;
}

/** All that bears on one student's mark for one question. */
export interface QuestionRecord {
  /** Oldest first. */
  attempts: AttemptOutline[];
  handedIn: boolean;
  changed?: ChangedMark;
}

const OF_PAPER = 'WHERE learner = ? AND lesson = ?';

/** What the marks of papers are worked out from. No mark is stored but those that the instructor has changed. */
export class MarkStore {
  constructor(private readonly database: Database) {}

  /** Reads a paper's rows at once, and gives the record of any of its questions. */
  records(key: LessonKey): (step: string) => QuestionRecord {
    const attempts = this.ofPaper<AttemptOutline>(
      "attempt ->> 'verdict' AS verdict, attempt ->> 'at' AS at",
      'attempts',
      key,
    );
    const handIns = this.ofPaper('learner', 'hand_ins', key);
    const changes = this.ofPaper<ChangedMark>('share, comment', 'changed_marks', key);
    return (step) => ({
      attempts: attempts.filter((row) => row.step === step),
      handedIn: handIns.some((row) => row.step === step),
      changed: changes.find((row) => row.step === step),
    });
  }

  /** A question's attempts in full, oldest first, each with what it was made against. */
  attempts(key: StepKey): { attempt: Attempt; asked: Asked }[] {
    const sql = `SELECT attempt, asked FROM attempts ${OF_PAPER} AND action = ? ORDER BY rowid`;
    return this.database.all<{ attempt: string; asked: string }>(sql, ...key).map((row) => ({
      attempt: JSON.parse(row.attempt) as Attempt,
      asked: JSON.parse(row.asked) as Asked,
    }));
  }

  handIn(key: StepKey): void {
    this.database.run('INSERT OR IGNORE INTO hand_ins VALUES (?, ?, ?)', ...key);
  }

  reopen(key: StepKey): void {
    this.database.run(`DELETE FROM hand_ins ${OF_PAPER} AND action = ?`, ...key);
  }

  clearHandIns(key: LessonKey): void {
    this.database.run(`DELETE FROM hand_ins ${OF_PAPER}`, ...key);
  }

  changeMark(key: StepKey, { share, comment }: ChangedMark): void {
    this.database.run('INSERT OR REPLACE INTO changed_marks VALUES (?, ?, ?, ?, ?)', ...key, share, comment);
  }

  restoreMark(key: StepKey): void {
    this.database.run(`DELETE FROM changed_marks ${OF_PAPER} AND action = ?`, ...key);
  }

  private ofPaper<Row>(columns: string, table: string, key: LessonKey) {
    const sql = `SELECT action AS step, ${columns} FROM ${table} ${OF_PAPER} ORDER BY rowid`;
    return this.database.all<Row & { step: string }>(sql, ...key);
  }
}
