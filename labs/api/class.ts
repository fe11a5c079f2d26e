// The shapes of a class, as the server sends them to the page. docs/http.md describes the routes.
import type { Quantity } from '../basics/units';
import type { Html } from '../lesson/lesson';
import type { Response } from '../lesson/work';

export type Role = 'solo' | 'student' | 'instructor';

export interface Me {
  role: Role;
  nickname?: string;
  /** Lets this student carry on from another device. */
  personalCode?: string;
  /** The plan that the class follows, without the instructor's notes. */
  today?: { title: string; lessons: string[] };
}

/** What the server tells a page unasked. */
export type News =
  | { type: 'course' | 'machines' | 'removed' }
  | { type: 'work'; lesson: string }
  | { type: 'content-problems'; problems: string[] };

export interface WorkshopPlan {
  id: string;
  title: string;
  summary: string;
  steps: { minutes: number; lesson?: string; activity?: string; note?: string }[];
}

export interface ClassSettings {
  /** Hardware runs wait. */
  paused: boolean;
  /** No new student may join. */
  closed: boolean;
  /** The rehearsal's recording stands in for the GPUs. */
  recording: boolean;
  /** Students' own programs may go to the real GPUs, once they have been simulated with no error. */
  programsOnGpus: boolean;
  plan: string | null;
  /** The places of the GPUs in use, if not all. */
  gpus: number[] | null;
}

export interface Invitation {
  address: string;
  code: string;
  /** Joins without the code. It is what the QR code holds. */
  link: string;
}

export interface QueueEntry {
  id: string;
  experiment: string;
  state: 'queued' | 'running';
  learners: string[];
}

export interface StudentRow {
  id: string;
  nickname: string;
  personalCode: string;
  online: boolean;
  lesson?: string;
  section?: string;
  stepsDone: number;
  steps: number;
  /** Why they seem stuck. */
  stuck?: string;
}

export interface WrongAnswer {
  answer: Html;
  students: number;
  /** The lesson's reply to that misconception. */
  talkingPoint: Html;
}

export type StepTally = { id: string; prompt: Html; done: number } & (
  | {
      kind: 'predict';
      unit: string;
      guesses: number[];
      actual?: Quantity;
      source?: string;
      /** How many of the guesses were about another machine than that of `actual`. */
      aboutOtherMachines: number;
    }
  | { kind: 'run'; shareable: boolean }
  | { kind: 'question'; tried: number; rightFirstTime: number; wrong: WrongAnswer[] }
);

/** It names nobody. */
export interface Projection {
  invitation: Invitation;
  students: number;
  steps: StepTally[];
}

export interface Dashboard extends Projection {
  roster: StudentRow[];
  settings: ClassSettings;
  queue: QueueEntry[];
  gpus: { name: string; used: boolean }[];
  plans: WorkshopPlan[];
  /** The day of the rehearsal's recording, if there is one. */
  rehearsed?: string;
}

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
  verdict?: 'right' | 'wrong' | 'shown';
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
}

export interface LabReport {
  nickname?: string;
  lessons: { id: string; title: string; finished: boolean; entries: ReportEntry[] }[];
}
