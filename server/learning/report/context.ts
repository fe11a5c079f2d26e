import type { Lesson } from '../../../labs/lesson/lesson';
import type { Work } from '../../../labs/lesson/work';
import type { Result } from '../../../labs/result/result';

/** What one learner's report on one lesson is made from. */
export interface ReportContext {
  lesson: Lesson;
  work: Work;
  /** By step. The work has only the hints that the lesson still has. */
  hintsTaken: Map<string, number>;
  /** How the report names the machine that measured. */
  here: string;
  resultOf(id: string): Result | undefined;
  /** Lets other requests in. A step may have any number of runs, and each result is large. */
  pace(): Promise<void>;
}
