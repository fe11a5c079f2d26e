// A learner's lab report, as the server sends it to the page.
import type { Html } from '../lesson/lesson';
import type { Response, Verdict } from '../lesson/work';

/** One run of a step, or several that came out the same. */
export interface ReportedRun {
  numbers: number[];
  /** The settings that were not the lesson's, or nothing. */
  changed: string;
  /** Its summary and its main figures. */
  text: string;
  source: string;
}

export interface ReportEntry {
  step: string;
  kind: 'guess' | 'run' | 'question';
  prompt: Html;
  /** Plain text, as is all that follows but `explanation`. */
  answer: string;
  detail: string;
  verdict?: Verdict;
  tries?: number;
  hints?: number;
  /** The last answer for programs: a choice's or a link's id, a matrix's cells, or what was typed. */
  response?: Response;
  /** The wrong answers before the last. */
  earlierAnswers?: string[];
  /** The code that the last answer was. */
  code?: string;
  /** The right answer, once the question is over. */
  solution?: string;
  /** What was shown to a learner who gave up, where the question has no one solution. */
  explanation?: Html;
  /** The question's target, and the runs that its figures came from. */
  notes?: string[];
  /** Every run of a run step. */
  runs?: ReportedRun[];
  /** The course no longer has this step. A note says so. */
  removed?: boolean;
}

export interface LabReport {
  nickname?: string;
  /** One that is `removed` is no longer in the course, as after a renaming. */
  lessons: { id: string; title: string; finished: boolean; removed?: boolean; entries: ReportEntry[] }[];
}
