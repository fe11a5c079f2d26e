import type { Lesson } from '../../../labs/lesson/lesson';
import type { Work } from '../../../labs/lesson/work';
import type { Result } from '../../../labs/result/result';

/** What one learner's report on one lesson is made from. */
export interface ReportContext {
  lesson: Lesson;
  work: Work;
  /** How the report names the machine that measured. */
  here: string;
  resultOf(id: string): Result | undefined;
}
