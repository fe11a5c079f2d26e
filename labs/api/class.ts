// The shapes of a class, as the server sends them to the page. docs/http.md describes the routes.
import type { Quantity } from '../basics/units';
import type { Html } from '../lesson/lesson';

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
  /** From a roster: what the instructor's own records know the student by. */
  studentId?: string;
  email?: string;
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
