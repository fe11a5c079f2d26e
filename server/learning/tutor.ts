import type { LessonPage } from '../../labs/api';
import { InputError } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import { basisOfStep } from '../../labs/lesson/basis';
import { changedSettings, ownParams } from '../../labs/lesson/changed-settings';
import { awaitsGuess } from '../../labs/lesson/done';
import { pointIds } from '../../labs/lesson/guessed-curve';
import type { RunBlock } from '../../labs/lesson/lesson';
import { destinationOf, type LessonView } from '../../labs/lesson/view';
import type { GuessedRun, Work } from '../../labs/lesson/work';
import { withChanges } from '../../labs/machine/changes';
import type { PlannedRun } from '../../labs/run/plan';
import type { RunRequest } from '../../labs/run/request';
import { BROWSER, type Target } from '../../labs/run/target';
import { timeNow, withholdsFeedback } from '../assignments/marks';
import type { Papers } from '../assignments/papers';
import { isStudent } from '../basics/learners';
import type { StepKey, WorkStore } from '../store/work-store';
import type { Disclosure } from '../disclosure/disclosure';
import { findQuestion } from './find-step';
import type { Machines } from './machines';
import { openStep } from './open-step';
import { askedAgainst, viewOfPage, type Seen } from './views';

type Exercise = NonNullable<RunRequest['exercise']>;

/** The run that the learner would get if they pressed its button now, and changed nothing. */
function guessedRun(view: LessonView, block: RunBlock): GuessedRun {
  const { params, changes } = block;
  if (view.catalogue.experiment(block.experiment).browser)
    return { machine: BROWSER, machineName: 'the browser’s GPU', params };
  const { target } = destinationOf(view, block, view.selected);
  const { name, gpus } = withChanges(target.machine, changes);
  return { machine: target.id, machineName: name, changes, params: ownParams(block, gpus.length) };
}

/** Marks rest on a paper's runs, so they are made on the student's own machine, with just the settings on offer. */
function checkPaperRun(view: LessonView, block: RunBlock, run: PlannedRun): void {
  const { target } = destinationOf(view, block, view.selected);
  if (run.machineId !== target.id)
    throw new InputError(
      'bad-request',
      `In this assignment, that run is made on the machine "${target.id}".`,
    );
  const request = { machine: run.machineId, changes: run.changes, params: run.params };
  const offered = block.picksChanges ? [...block.adjust, 'changes'] : block.adjust;
  const changed = changedSettings(block, request, (run.machine ?? target.machine).gpus.length);
  const refused = changed.filter((name) => !offered.includes(name));
  if (refused.length > 0)
    throw new InputError(
      'bad-request',
      `In this assignment, that run keeps the paper’s own ${refused.join(' and ')}.`,
    );
}

/** Opens lessons, locks guesses, hands out hints and keeps drafts. Answers go to the `Marker`. */
export class Tutor {
  constructor(
    private readonly papers: Papers,
    private readonly disclosure: Disclosure,
    private readonly machines: Machines,
    private readonly store: WorkStore,
  ) {}

  async page(learner: string, lesson: string): Promise<LessonPage> {
    return (await this.open(learner, lesson)).page;
  }

  /** A curve has a value for each of its points, and any other guess has one. */
  async guess([learner, lesson, id]: StepKey, values: number[], seen?: Seen): Promise<Work> {
    const machines = await this.machines.list(learner);
    const { open, page } = await this.open(learner, lesson);
    const block = openStep(open, page, 'predict', id);
    const ids = pointIds(block);
    if (values.length !== ids.length) {
      const wanted = ids.length === 1 ? 'one value' : `${ids.length} values`;
      throw new InputError('bad-request', `That guess takes ${wanted}.`);
    }

    const points = ids.map((step, index) => ({ step, value: at(values, index) }));
    const view = viewOfPage(page, machines, seen);
    // A page asks for the runs that a guess lacks. A program may guess without them, and then cites none.
    const asked = askedAgainst(block, basisOfStep(view, block) ?? { runs: {} });
    asked.about = guessedRun(view, openStep(open, page, 'run', block.fact.of));
    const wasAdded = this.store.addGuess([learner, lesson], points, asked);
    if (!wasAdded) {
      const message = isStudent(learner)
        ? 'You have already locked that guess, perhaps on another device. The first one stands.'
        : 'That guess is locked. Start the lesson again to change it.';
      throw new InputError('locked', message);
    }
    return this.disclosure.page(learner, open).work;
  }

  async hint(key: StepKey): Promise<Work> {
    const [learner, lesson, id] = key;
    const { open, page } = await this.open(learner, lesson);
    openStep(open, page, 'question', id);
    if (open.paper && withholdsFeedback(open.paper.terms, timeNow()))
      throw new InputError('locked', 'This assignment gives no hints until it is due.');
    this.store.takeHint(key);
    return this.disclosure.page(learner, open).work;
  }

  /** A draft gives nothing away, so it is kept even for a step that the page no longer reaches. */
  async saveDraft(key: StepKey, text: string): Promise<void> {
    const [learner, lesson, id] = key;
    const question = findQuestion((await this.papers.open(learner, lesson)).compiled, id);
    if (!question.keepsDraft) throw new InputError('bad-request', 'That question has no draft.');
    this.store.saveDraft(key, text);
  }

  /** The machine that a run for this exercise names. A paper's own machine is in nobody's list. */
  async targetOf(learner: string, machine: string, exercise?: Exercise): Promise<Target> {
    const { paper } = exercise ? await this.papers.open(learner, exercise.lesson) : {};
    return paper?.machine.id === machine ? paper.machine : this.machines.find(learner, machine);
  }

  /**
   * A run counts for a lesson only if it is that lesson's experiment, and every guess about it is locked. A run in the
   * browser has not been `planned`.
   */
  async checkRunAllowed(
    learner: string,
    experiment: string,
    exercise: Exercise,
    planned?: PlannedRun,
  ): Promise<void> {
    const { open, page } = await this.open(learner, exercise.lesson);
    const run = openStep(open, page, 'run', exercise.id);
    if (run.experiment !== experiment)
      throw new InputError('bad-request', `That exercise runs ${run.experiment}, not ${experiment}.`);
    if (awaitsGuess(page.lesson, run.id, page.work))
      throw new InputError('locked', 'Lock your guess before this run.');
    if (open.paper && planned)
      checkPaperRun(viewOfPage(page, await this.machines.list(learner)), run, planned);
  }

  private async open(learner: string, lesson: string) {
    const open = await this.papers.open(learner, lesson);
    return { open, page: this.disclosure.page(learner, open) };
  }
}
