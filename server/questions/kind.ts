// What a kind of question must provide. Each file in kinds/ has one as its default export, and needs no other mention.
import type { Quantity } from '../../labs/basics/units';
import type { Form, FormOf } from '../../labs/lesson/forms';
import type { FactRef, Html } from '../../labs/lesson/lesson';
import type { Attempt, Response } from '../../labs/lesson/work';
import type { Machine } from '../../labs/machine/schema';
import type { Result } from '../../labs/result/result';
import type { ExperimentRequest } from '../../labs/run/request';
import type { QuestionDirective } from './directive';

/** What marking may use, beside the key and the response. */
export interface MarkingContext {
  /** A fact of this learner's machine or runs, if they have given it. */
  fact: (fact: FactRef) => Quantity | string | undefined;
  /** The learner's draft for this question, as it was when they answered. */
  draft?: string;
  /** Waits its turn among the simulated runs. It throws if the run is cancelled, so that no attempt is recorded. */
  simulate: (request: ExperimentRequest, machine: Machine) => Promise<Result>;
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
  reveal(key: Key, context: MarkingContext): Pick<Attempt, 'reply' | 'solution'>;

  /** A student is shown the answer only after a try, unless this gives false. */
  canBeTried?(key: Key, context: MarkingContext): boolean;
  /** How an attempt's response reads in a report, the dashboard and the CSV. Without this, as it is. */
  responseText?(key: Key, response: Response): string;
  /** Whether the author wrote this reply for a particular wrong answer. The dashboard adds a hint to any other. */
  isWrittenReply?(key: Key, reply: Html): boolean;
}
