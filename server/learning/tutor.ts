import type { Course, LessonPage } from '../../labs/api';
import { InputError } from '../../labs/basics/errors';
import { at, unique } from '../../labs/basics/lists';
import { isDone } from '../../labs/lesson/done';
import { pointIds } from '../../labs/lesson/guessed-curve';
import {
  blocksOf,
  exercisesOf,
  isRequiredStep,
  isStep,
  type Lesson,
  type Step,
} from '../../labs/lesson/lesson';
import { lookUp, type Attempt, type Response, type Work } from '../../labs/lesson/work';
import type { RunRequest } from '../../labs/run/request';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Library } from '../content/library';
import type { Runner } from '../executors/runner';
import { gradeBuild } from '../questions/build-grading';
import { canBeMarked, grade } from '../questions/grading';
import type { Key } from '../questions/keys';
import type { Runs } from '../runs/runs';
import type { RunStore } from '../store/run-store';
import type { LessonKey, StepKey, WorkStore } from '../store/work-store';
import { MAX_ATTEMPTS } from './limits';
import type { Machines } from './machines';

function actionOf<Kind extends Step['kind']>(lesson: Lesson, kind: Kind, id: string) {
  const action = lesson.blocks.filter(isStep).find((block) => block.kind === kind && block.id === id);
  if (!action) throw new InputError('not-found', `The lesson "${lesson.id}" has no ${kind} called "${id}".`);
  return action as Extract<Step, { kind: Kind }>;
}

const awaitsGuess = ({ blocks }: Lesson, run: string, work: Work) =>
  blocksOf(blocks, 'predict').some((guess) => guess.fact.of === run && !isDone(guess, work));

/** Whether a run ended in a way that the lesson has text for. */
const isSound = ({ blocks }: Lesson, { action, status }: { action: string; status: string }) =>
  status === 'ok' ||
  Boolean(
    blocksOf(blocks, 'run')
      .find(({ id }) => id === action)
      ?.expects.includes(status),
  );

/** Takes a learner through lessons: locks guesses, marks answers, hands out hints, and knows how far they are. */
export class Tutor {
  constructor(
    private readonly library: Library,
    private readonly machines: Machines,
    private readonly runs: Runs,
    private readonly runner: Runner,
    private readonly stores: { work: WorkStore; runs: RunStore },
  ) {}

  modules(learner: string): Course['modules'] {
    const summarise = (compiled: CompiledLesson) => {
      const { id, title, summary, minutes, blocks } = compiled.lesson;
      const done = this.doneIn(learner, compiled.lesson);
      const actions = blocks.filter(isRequiredStep);
      return {
        id,
        title,
        summary,
        minutes,
        experiments: unique(
          blocksOf(blocks, 'run').flatMap(({ experiment, optional }) => (optional ? [] : experiment)),
        ),
        live: blocksOf(blocks, 'run').some(({ fixed }) => !fixed),
        exercises: exercisesOf(compiled.lesson).length,
        steps: actions.length,
        stepsDone: actions.filter((action) => done.has(action.id)).length,
      };
    };
    return this.library.modules
      .map((module) => ({
        ...module,
        lessons: this.library.outlines.filter(({ lesson }) => lesson.module === module.id).map(summarise),
      }))
      .filter(({ lessons }) => lessons.length > 0);
  }

  async page(learner: string, id: string): Promise<LessonPage> {
    const compiled = await this.library.rendered(id);
    return { lesson: compiled.lesson, work: this.work(learner, compiled) };
  }

  async guess(key: StepKey, values: number[]): Promise<Work> {
    const [learner, lesson, id] = key;
    const compiled = await this.library.rendered(lesson);
    const ids = pointIds(actionOf(compiled.lesson, 'predict', id));
    if (values.length !== ids.length)
      throw new InputError(
        'bad-request',
        `That guess takes ${ids.length === 1 ? 'one value' : `${ids.length} values`}.`,
      );
    if (
      !this.stores.work.addGuess(
        [learner, lesson],
        ids.map((point, index) => [point, at(values, index)]),
      )
    )
      throw new InputError('locked', 'That guess is locked. Start the lesson again to change it.');
    return this.work(learner, compiled);
  }

  async answer(key: StepKey, response?: Response): Promise<Work> {
    const [learner, lesson, id] = key;
    const [compiled, { machine }] = await Promise.all([
      this.library.rendered(lesson),
      this.machines.selected(learner),
    ]);
    const question = actionOf(compiled.lesson, 'question', id);
    const work = this.work(learner, compiled);
    if (isDone(question, work)) throw new InputError('locked', 'That question is already answered.');
    if (response !== undefined && (work.attempts[id]?.length ?? 0) >= MAX_ATTEMPTS) {
      throw new InputError(
        'locked',
        `A question takes ${MAX_ATTEMPTS} tries at most. Ask for the answer instead.`,
      );
    }
    const answerKey = compiled.keys.get(id) as Key;
    const attempt: Attempt =
      answerKey.type !== 'build'
        ? grade(answerKey, (fact) => lookUp(fact, work, machine), response)
        : response === undefined
          ? { verdict: 'shown', reply: answerKey.explanation }
          : await gradeBuild(answerKey, work.drafts[id], this.runner);
    this.stores.work.addAttempt(key, attempt);
    return this.work(learner, compiled);
  }

  async saveDraft(key: StepKey, text: string): Promise<void> {
    const [, lesson, id] = key;
    const { form } = actionOf((await this.library.rendered(lesson)).lesson, 'question', id);
    if (form.type !== 'shader' && form.type !== 'build')
      throw new InputError('bad-request', 'That question has no draft.');
    this.stores.work.saveDraft(key, text);
  }

  async hint(key: StepKey): Promise<Work> {
    const [learner, lesson, id] = key;
    const compiled = await this.library.rendered(lesson);
    actionOf(compiled.lesson, 'question', id);
    this.stores.work.takeHint(key);
    return this.work(learner, compiled);
  }

  async restart(learner: string, lesson: string): Promise<Work> {
    const compiled = await this.library.rendered(lesson);
    this.stores.work.clear([learner, lesson]);
    return this.work(learner, compiled);
  }

  /** A run counts for a lesson only if it is that lesson's experiment, and every guess about it is locked. */
  async checkRunAllowed(
    learner: string,
    experiment: string,
    exercise: NonNullable<RunRequest['exercise']>,
  ): Promise<void> {
    const { lesson, work } = await this.page(learner, exercise.lesson);
    const run = actionOf(lesson, 'run', exercise.id);
    if (run.experiment !== experiment)
      throw new InputError('bad-request', `That exercise runs ${run.experiment}, not ${experiment}.`);
    if (awaitsGuess(lesson, run.id, work)) throw new InputError('locked', 'Lock your guess before this run.');
  }

  /** In a class, an answer is shown only to a student who has tried, or who has no way to. */
  async insistOnATry([learner, lesson, id]: StepKey): Promise<void> {
    const [compiled, { machine }] = await Promise.all([
      this.library.rendered(lesson),
      this.machines.selected(learner),
    ]);
    const work = this.work(learner, compiled);
    const key = compiled.keys.get(id);
    if (!key || key.type === 'shader' || work.attempts[id]?.length) return;
    if (canBeMarked(key, (fact) => lookUp(fact, work, machine)))
      throw new InputError('locked', 'Try an answer of your own first.');
  }

  /** The ids of the actions that are done. It reads no result, so it is cheap enough for a whole class. */
  doneIn(learner: string, lesson: Lesson): Set<string> {
    const { work, runs } = this.stores;
    return new Set([
      ...work.settled([learner, lesson.id]),
      ...runs
        .inLesson(learner, lesson.id)
        .filter((run) => isSound(lesson, run))
        .map(({ action }) => action),
    ]);
  }

  work(learner: string, { lesson, keys }: CompiledLesson, evenUnguessed = false): Work {
    const { work: store, runs } = this.stores;
    const key: LessonKey = [learner, lesson.id];
    const work: Work = { guesses: {}, runs: {}, attempts: {}, hints: {}, drafts: {} };
    for (const { action, text } of store.drafts(key)) work.drafts[action] = text;
    for (const { action, value } of store.guesses(key)) work.guesses[action] = value;
    for (const { action, attempt } of store.attempts(key)) (work.attempts[action] ??= []).push(attempt);
    for (const { action, taken } of store.hints(key))
      work.hints[action] = keys.get(action)?.hints.slice(0, taken) ?? [];

    // A run made for the whole class is kept from a student until their guess about it is locked.
    for (const row of runs
      .inLesson(learner, lesson.id)
      .filter(({ action }) => evenUnguessed || !awaitsGuess(lesson, action, work))) {
      const run = (work.runs[row.action] ??= {});
      const active = this.runs.isActive(row.id);
      const first = !run.latest && !active;
      if (first) run.latest = runs.result(learner, row.id);
      if (active) run.active ??= row.id;
      if (isSound(lesson, row)) run.sound ??= first ? run.latest : runs.result(learner, row.id);
    }
    return work;
  }
}
