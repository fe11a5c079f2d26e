import { InputError } from '../../labs/basics/errors';
import { basisOfStep } from '../../labs/lesson/basis';
import { closingAttempt } from '../../labs/lesson/done';
import type { Attempt, Response, Work } from '../../labs/lesson/work';
import type { Result } from '../../labs/result/result';
import type { AnyPlannedRun } from '../../labs/run/plan-program';
import type { Library } from '../content/library';
import type { Runner } from '../executors/runner';
import type { MarkingContext } from '../questions/kind';
import type { Question } from '../questions/question';
import type { Runs } from '../runs/runs';
import type { LessonKey, StepKey, WorkStore } from '../store/work-store';
import { findQuestion, findStep } from './find-step';
import { MAX_ATTEMPTS } from './limits';
import type { Machines } from './machines';
import { serverIsStopping, Turns } from './turns';
import { askedAgainst, viewOf, type Seen } from './views';
import type { WorkReader } from './work-reader';

/** A question that one learner has yet to close. */
interface OpenQuestion {
  question: Question;
  /** Their wrong attempts so far. */
  tries: number;
  context: MarkingContext;
}

/**
 * Marks answers. That may take seconds, so whatever it could race with takes turns with it: one learner's answers,
 * reveals and restarts in one lesson take effect one at a time, in the order that they came.
 */
export class Marker {
  private readonly turns = new Turns();

  constructor(
    private readonly library: Library,
    private readonly machines: Machines,
    private readonly workReader: WorkReader,
    private readonly store: WorkStore,
    private readonly runner: Pick<Runner, 'plan' | 'planProgram'>,
    private readonly runs: Pick<Runs, 'runUnlisted' | 'keep'>,
  ) {}

  answer(key: StepKey, response: Response, seen?: Seen): Promise<Work> {
    return this.addAttempt(key, seen, ({ question, tries, context }) => {
      if (tries >= MAX_ATTEMPTS)
        throw new InputError(
          'locked',
          `A question takes ${MAX_ATTEMPTS} tries at most. Ask for the answer instead.`,
        );
      return question.mark(response, context);
    });
  }

  /** With `mustTryFirst`, the answer is shown only to a learner who has tried, or who has no way to. */
  reveal(key: StepKey, { mustTryFirst }: { mustTryFirst: boolean }, seen?: Seen): Promise<Work> {
    return this.addAttempt(key, seen, ({ question, tries, context }) => {
      if (mustTryFirst && tries === 0 && question.canBeTried(context))
        throw new InputError('locked', 'Try an answer of your own first.');
      return question.reveal(context);
    });
  }

  restart(key: LessonKey): Promise<Work> {
    const [learner, lesson] = key;
    return this.inTurn(key, async () => {
      const compiled = await this.library.rendered(lesson);
      this.store.clear(key);
      return this.workReader.work(learner, compiled);
    });
  }

  /** Starts no more marking, and resolves once nothing is left that could write to the store. */
  close(): Promise<void> {
    return this.turns.close();
  }

  private inTurn<Value>(key: LessonKey, task: () => Promise<Value>): Promise<Value> {
    return this.turns.take(JSON.stringify(key), task);
  }

  private addAttempt(
    key: StepKey,
    seen: Seen | undefined,
    attemptAt: (open: OpenQuestion) => Attempt | Promise<Attempt>,
  ): Promise<Work> {
    const [learner, lesson, id] = key;
    // Read now, since the learner may edit the draft while the answer waits.
    const draft = this.store.drafts([learner, lesson]).find(({ step }) => step === id)?.text;
    return this.inTurn([learner, lesson], async () => {
      const [compiled, machines] = await Promise.all([
        this.library.rendered(lesson),
        this.machines.list(learner),
      ]);
      const question = findQuestion(compiled, id);
      const work = this.workReader.work(learner, compiled);
      const earlier = work.attempts[id] ?? [];
      if (closingAttempt(earlier)) throw new InputError('locked', 'That question is already answered.');

      const block = findStep(compiled.lesson, 'question', id);
      const view = viewOf(compiled.lesson, work, machines, seen);
      const context: MarkingContext = {
        basis: basisOfStep(view, block) ?? { runs: {} },
        draft: draft ?? work.starters[id],
        simulate: (request, machine) =>
          this.carryOut(learner, this.runner.plan(request, { id: 'built', source: 'simulated', machine })),
        simulateProgram: (request, target) =>
          this.carryOut(learner, this.runner.planProgram(request, target)),
        random: Math.random,
        keep: (result) => this.runs.keep(learner, result),
      };
      // Only a page sends `seen`, and only a page can offer the runs that the question assumes. Any other client is
      // marked on the runs that it has made.
      if (!seen && !question.canBeTried(context))
        context.basis = basisOfStep(view, { ...block, assumes: undefined }) ?? context.basis;

      const attempt = await attemptAt({ question, tries: earlier.length, context });
      this.store.addAttempt(key, attempt, askedAgainst(block, context.basis));
      return this.workReader.work(learner, compiled);
    });
  }

  private async carryOut(learner: string, planning: Promise<AnyPlannedRun>): Promise<Result> {
    const planned = await planning;
    // A queue that has been closed would never start the run, nor cancel it.
    if (this.turns.isClosed) throw serverIsStopping();
    const result = await this.runs.runUnlisted(learner, planned);
    if (result.status === 'cancelled') throw serverIsStopping();
    return result;
  }
}
