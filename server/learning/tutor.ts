import type { LessonPage } from '../../labs/api';
import { InputError } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import { basisOfStep } from '../../labs/lesson/basis';
import { ownParams } from '../../labs/lesson/changed-settings';
import { awaitsGuess } from '../../labs/lesson/done';
import { pointIds } from '../../labs/lesson/guessed-curve';
import type { RunBlock } from '../../labs/lesson/lesson';
import { destinationOf, type LessonView } from '../../labs/lesson/view';
import type { GuessedRun, Work } from '../../labs/lesson/work';
import { withChanges } from '../../labs/machine/changes';
import type { RunRequest } from '../../labs/run/request';
import { BROWSER } from '../../labs/run/target';
import type { Library } from '../content/library';
import type { StepKey, WorkStore } from '../store/work-store';
import { findQuestion, findStep } from './find-step';
import type { Machines } from './machines';
import { askedAgainst, viewOf, type Seen } from './views';
import type { WorkReader } from './work-reader';

/** The run that the learner would get if they pressed its button now, and changed nothing. */
function guessedRun(view: LessonView, block: RunBlock): GuessedRun {
  const { params, changes } = block;
  if (view.catalogue.experiment(block.experiment).browser)
    return { machine: BROWSER, machineName: 'the browser’s GPU', params };
  const { target } = destinationOf(view, block, view.selected);
  const { name, gpus } = withChanges(target.machine, changes);
  return { machine: target.id, machineName: name, changes, params: ownParams(block, gpus.length) };
}

/** Opens lessons, locks guesses, hands out hints and keeps drafts. Answers go to the `Marker`. */
export class Tutor {
  constructor(
    private readonly library: Library,
    private readonly machines: Machines,
    private readonly workReader: WorkReader,
    private readonly store: WorkStore,
  ) {}

  async page(learner: string, lesson: string): Promise<LessonPage> {
    const compiled = await this.library.rendered(lesson);
    return { lesson: compiled.lesson, work: this.workReader.work(learner, compiled) };
  }

  /** A curve has a value for each of its points, and any other guess has one. */
  async guess([learner, lesson, id]: StepKey, values: number[], seen?: Seen): Promise<Work> {
    const [compiled, machines] = await Promise.all([
      this.library.rendered(lesson),
      this.machines.list(learner),
    ]);
    const block = findStep(compiled.lesson, 'predict', id);
    const ids = pointIds(block);
    if (values.length !== ids.length) {
      const wanted = ids.length === 1 ? 'one value' : `${ids.length} values`;
      throw new InputError('bad-request', `That guess takes ${wanted}.`);
    }

    const points = ids.map((step, index) => ({ step, value: at(values, index) }));
    const view = viewOf(compiled.lesson, this.workReader.work(learner, compiled), machines, seen);
    // A page asks for the runs that a guess lacks. A program may guess without them, and then cites none.
    const asked = askedAgainst(block, basisOfStep(view, block) ?? { runs: {} });
    asked.about = guessedRun(view, findStep(compiled.lesson, 'run', block.fact.of));
    const wasAdded = this.store.addGuess([learner, lesson], points, asked);
    if (!wasAdded)
      throw new InputError('locked', 'That guess is locked. Start the lesson again to change it.');
    return this.workReader.work(learner, compiled);
  }

  async hint(key: StepKey): Promise<Work> {
    const [learner, lesson, id] = key;
    const compiled = await this.library.rendered(lesson);
    // This throws if there is no such question.
    findQuestion(compiled, id);
    this.store.takeHint(key);
    return this.workReader.work(learner, compiled);
  }

  async saveDraft(key: StepKey, text: string): Promise<void> {
    const [, lesson, id] = key;
    const question = findQuestion(await this.library.rendered(lesson), id);
    if (!question.keepsDraft) throw new InputError('bad-request', 'That question has no draft.');
    this.store.saveDraft(key, text);
  }

  /** A run counts for a lesson only if it is that lesson's experiment, and every guess about it is locked. */
  async checkRunAllowed(
    learner: string,
    experiment: string,
    exercise: NonNullable<RunRequest['exercise']>,
  ): Promise<void> {
    const { lesson, work } = await this.page(learner, exercise.lesson);
    const run = findStep(lesson, 'run', exercise.id);
    if (run.experiment !== experiment)
      throw new InputError('bad-request', `That exercise runs ${run.experiment}, not ${experiment}.`);
    if (awaitsGuess(lesson, run.id, work)) throw new InputError('locked', 'Lock your guess before this run.');
  }
}
