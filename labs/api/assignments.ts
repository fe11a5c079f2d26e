// Assignments and their marks, as the server sends them to the page. docs/assignments.md describes the routes.
import type { Form } from '../lesson/forms';
import type { Html } from '../lesson/lesson';
import type { Attempt } from '../lesson/work';
import type { MachineInfo } from '../run/target';

/** What a student is not told until the assignment is due. `feedback` takes in the answers, and the hints. */
export const WITHHELD = ['nothing', 'answers', 'feedback'] as const;
export type Withheld = (typeof WITHHELD)[number];

export const ASSIGNMENT_LIMITS = {
  assignments: 100,
  questions: 100,
  tries: 100,
  points: 1000,
  title: 80,
  comment: 2000,
};

/** A question that can be set. A guess and a run are never marked, and only the browser marks a shader. */
export interface SettableQuestion {
  lesson: string;
  lessonTitle: string;
  step: string;
  /** The heading of its exercise. */
  section: string;
  kind: Form['type'];
  /** The start of its prompt, as plain text. */
  excerpt: string;
}

export interface AssignedQuestion extends SettableQuestion {
  points: number;
}

export interface Terms {
  title: string;
  /** ISO 8601, with a time zone. */
  due: string;
  /** For each question. */
  tries: number;
  withhold: Withheld;
}

/** Without `step`, it stands for every question of the lesson. `points` is for each question, and 1 by default. */
export interface Item {
  lesson: string;
  step?: string;
  points?: number;
}

export interface Assignment extends Terms {
  id: string;
  /** In the order of their lessons. */
  questions: AssignedQuestion[];
  points: number;
  /** What the instructor should know of it, such as that one exercise's starter gives away another's solution. */
  warnings: string[];
  /** The lessons that have been edited since the assignment took its copy of them. */
  edited: string[];
}

/** A paper is one student's variant of one lesson of an assignment. It is opened and answered as a lesson is. */
export interface Paper extends Terms {
  assignment: string;
  /** The student's own simulated machine, which stands in for their choice of machine. */
  machine: MachineInfo;
  /** The server's time, which is the one that `due` is held to. */
  now: string;
  /** If it has only some of a lesson's exercises, that lesson's id. The rest is there to be read. */
  partOf?: string;
  /** The id of the assignment's next paper. */
  next?: string;
}

/** An assignment as one student has it. `due` is their own, with any extension. */
export interface OwnAssignment extends Terms {
  id: string;
  points: number;
  pastDue: boolean;
  /** Absent while feedback is withheld. */
  earned?: number;
  /** A paper's `id` is a lesson id, for every route that takes one. */
  papers: { id: string; title: string; questions: number; answered: number }[];
}

/** `late` means that every answer came after the student's due time. */
export type MarkStatus = 'right' | 'wrong' | 'late' | 'unanswered';

export interface Mark {
  lesson: string;
  step: string;
  status: MarkStatus;
  /** What counts: the instructor's figure if there is one, and otherwise `automatic`. */
  points: number;
  automatic: number;
  changed: boolean;
  comment?: string;
  /** The student closed the question themselves, as it stood. */
  handedIn: boolean;
  tries: number;
  /** Those of the tries that came after the due time. They earn nothing unless it is extended past them. */
  lateTries: number;
}

export interface Grade {
  assignment: string;
  /** The number that the student's machine, sizes and order of choices come from. */
  variant: number;
  due: string;
  extended: boolean;
  points: number;
  /** Some answer came after `due`. */
  late: boolean;
  /** In the order of the assignment's questions. */
  marks: Mark[];
}

export interface GradebookRow {
  id: string;
  name: string;
  studentId?: string;
  email?: string;
  total: number;
  /** In the order of the assignments. */
  grades: Grade[];
}

export interface Gradebook {
  version: 1;
  assignments: Assignment[];
  students: GradebookRow[];
}

export interface SubmittedQuestion {
  question: AssignedQuestion;
  mark: Mark;
  /** As this student has it. The figures of their runs are there once they have answered. */
  prompt?: Html;
  /** The right answer for their variant, or the question's target, in words. A program has neither. */
  solution?: string;
  goal?: string;
  /** Oldest first. A program's has its `code`. */
  attempts: (Attempt & { at: string; late: boolean })[];
  /** Code that they were writing, where it is not that of their last try. */
  draft?: string;
}

/** All that one student has done in one assignment, for the instructor. */
export interface Submission {
  student: { id: string; name: string };
  assignment: Assignment;
  grade: Grade;
  questions: SubmittedQuestion[];
}

/** One student's answers, each simulated and marked afresh. Nothing is changed. */
export interface Reproduction {
  checked: number;
  differences: { lesson: string; step: string; difference: string }[];
}
