// What a kind of question must provide. Each file in kinds/ has one as its default export, and needs no other mention.
import type { Basis } from '../../labs/lesson/conditions';
import type { Form, FormOf } from '../../labs/lesson/forms';
import type { Html } from '../../labs/lesson/lesson';
import type { Attempt, Response } from '../../labs/lesson/work';
import type { Machine } from '../../labs/machine/schema';
import type { Result } from '../../labs/result/result';
import type { ProgramRequest } from '../../labs/run/program-request';
import type { ExperimentRequest } from '../../labs/run/request';
import type { KnownMachine } from '../../labs/run/target';
import type { QuestionDirective } from './directive';

export type SimulateProgram = (request: ProgramRequest, target: KnownMachine) => Promise<Result>;

export interface QuestionContext {
  /** The runs and the machine whose figures the learner saw in the question. */
  basis: Basis;
}

/** What marking may use, beside the key and the response. */
export interface MarkingContext extends QuestionContext {
  /** The learner's draft for this question, as it was when they answered. */
  draft?: string;
  /** Reads a machine file in a thread. It throws `InputError` if the text is not one. */
  readMachine: (text: string) => Promise<Machine>;
  /** Waits its turn among the simulated runs. It throws if the run is cancelled, so that no attempt is recorded. */
  simulate: (request: ExperimentRequest, machine: Machine) => Promise<Result>;
  simulateProgram: SimulateProgram;
  /** Draws a program's arguments. */
  random: () => number;
  /** Files a result among the learner's runs, and gives its id. */
  keep: (result: Result) => string;
}

/** A question's choices as plain text, and the index of the right one. */
export interface Choices {
  labels: string[];
  right: number;
}

export interface Proof {
  problems: string[];
  warnings: string[];
}

/** `Key` is what the server keeps of a question, and the page never sees. */
export interface QuestionKind<Type extends Form['type'] = Form['type'], Key = unknown> {
  /** The name of its directive, of its form and of its file. */
  type: Type;
  /** The lesson goes on whether or not it is answered. */
  optional?: boolean;
  /** The page saves what the learner is making, and `mark` finds it in its context. */
  keepsDraft?: boolean;

  /** Throws `problem(…)` for a mistake of the author's. */
  compile(directive: QuestionDirective): { form: FormOf<Type>; key: Key };
  /** Throws `InputError` for a response that cannot be marked, which then does not count as a try. */
  mark(key: Key, response: Response, context: MarkingContext): Attempt | Promise<Attempt>;
  /** What "Show the answer" gives. */
  reveal(key: Key, context: QuestionContext): Pick<Attempt, 'reply' | 'solution' | 'solutionCode'>;

  /** The draft that a learner begins with, where they must not see it before they have come to the question. */
  starter?(key: Key): string;
  /** For `lanelab check`: what only running the question can show to be wrong with it. */
  prove?(key: Key, simulateProgram: SimulateProgram): Promise<Proof>;
  /** For `lanelab check`, which looks for patterns across a course. */
  choices?(key: Key): Choices;
  /** For the rows of a :::variants part: whether the right answer to `other` would be marked right by `key`. */
  sharesAnswer?(key: Key, other: Key): boolean;
  /** For those rows too: whether one of the mistakes that the author foresaw would be marked right. */
  hasRightMistake?(key: Key): boolean;
  /** A student is shown the answer only after a try, unless this gives false. */
  canBeTried?(key: Key, context: QuestionContext): boolean;
  /** How a response, or a solution, reads in a report, the dashboard and the CSV. Without this, as it is. */
  responseText?(key: Key, response: Response): string;
  /** A stored attempt as the page and the API are given it, where that is not as it was stored. */
  publish?(key: Key, stored: Attempt): Attempt;
  /** An attempt from database version 2 as `mark` would now store it, as far as that can be told. */
  recover?(key: Key, old: Attempt): Attempt;
  /** Whether the author wrote this reply for a particular wrong answer. The dashboard adds a hint to any other. */
  isWrittenReply?(key: Key, reply: Html): boolean;
}
