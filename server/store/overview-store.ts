import type { Verdict } from '../../labs/lesson/work';
import type { Database } from './database';

export interface StartedRun {
  /** It rises with each run. */
  row: number;
  id: string;
  learner: string;
  lesson: string | null;
  step: string | null;
  forClass: boolean;
}

/** Work as the dashboard and the reports ask for it: across lessons, or across learners. It reads no result. */
export class OverviewStore {
  constructor(private readonly database: Database) {}

  /**
   * For each learner and lesson, a text that changes when they guess there, a run of theirs starts or ends there, or they
   * answer anywhere. A run is stored as failed until it ends. It reads only indexes.
   */
  stamps(keys: [learner: string, lesson: string][]): string[] {
    const sql = `
      SELECT json_array(
        (SELECT count(*) FROM attempts WHERE learner = pair.value ->> 0),
        (SELECT count(*) FROM guesses WHERE learner = pair.value ->> 0 AND lesson = pair.value ->> 1),
        (SELECT count(*) || ' ' || total(status = 'failed') FROM runs
          WHERE learner = pair.value ->> 0 AND lesson = pair.value ->> 1)) AS stamp
      FROM json_each(?) AS pair ORDER BY pair.key`;
    return this.database.all<{ stamp: string }>(sql, JSON.stringify(keys)).map(({ stamp }) => stamp);
  }

  /** Of all a learner's attempts, oldest first. */
  verdicts(learner: string) {
    const sql = `SELECT lesson, action AS step, attempt ->> 'verdict' AS verdict FROM attempts
      WHERE learner = ? ORDER BY rowid`;
    return this.database.all<{ lesson: string; step: string; verdict: Verdict }>(sql, learner);
  }

  /** Every id under which the learner has a guess, an answer or a run. The library need not have it. */
  lessonsWorkedIn(learner: string): string[] {
    const sql = `SELECT lesson FROM guesses WHERE learner = ?1
      UNION SELECT lesson FROM attempts WHERE learner = ?1
      UNION SELECT lesson FROM runs WHERE learner = ?1 AND lesson IS NOT NULL
      ORDER BY lesson`;
    return this.database.all<{ lesson: string }>(sql, learner).map(({ lesson }) => lesson);
  }

  lastRunRow(): number {
    return this.database.all<{ row: number | null }>('SELECT max(rowid) AS row FROM runs')[0]?.row ?? 0;
  }

  /** Everyone's, oldest first. */
  runsAfter(row: number): StartedRun[] {
    const sql = `SELECT rowid AS row, id, learner, lesson, action AS step, for_class AS forClass FROM runs
      WHERE rowid > ? ORDER BY rowid`;
    return this.database
      .all<Omit<StartedRun, 'forClass'> & { forClass: number }>(sql, row)
      .map((run) => ({ ...run, forClass: run.forClass === 1 }));
  }

  /** The ids by which these learners know the runs that were made for the whole class at a step. */
  classRunIds(learners: string[], lesson: string, step: string): string[] {
    const sql = `SELECT id FROM runs
      WHERE learner IN (SELECT value FROM json_each(?)) AND lesson = ? AND action = ? AND for_class = 1`;
    return this.database.all<{ id: string }>(sql, JSON.stringify(learners), lesson, step).map(({ id }) => id);
  }
}
