import { awaitsGuess, closingAttempt, doneSteps } from '../../labs/lesson/done';
import { blocksOf, type Lesson, type PredictBlock, type Step } from '../../labs/lesson/lesson';
import type { StepRun } from '../../labs/lesson/step-run';
import { noWork, type Asked, type RunWork, type Work } from '../../labs/lesson/work';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Library } from '../content/library';
import type { Runs } from '../runs/runs';
import type { RunStore } from '../store/run-store';
import type { LessonKey, WorkStore } from '../store/work-store';
import { comparedRun, currentRun, stepRuns } from './run-history';

const isGuess = (asked: Asked): asked is Asked<PredictBlock> => asked.block.kind === 'predict';

/** Puts together, from the stores, what a learner has done in a lesson. */
export class WorkReader {
  constructor(
    private readonly library: Library,
    private readonly workStore: WorkStore,
    private readonly runStore: RunStore,
    private readonly runs: Pick<Runs, 'isActive'>,
  ) {}

  /** As the learner may see it: a run made for the whole class is left out until their guess about it is locked. */
  work(learner: string, compiled: CompiledLesson): Work {
    const work = this.withoutRuns(learner, compiled);
    const runs = [...this.runsByStep(learner, compiled.lesson)];
    const visible = runs.filter(([step]) => !awaitsGuess(compiled.lesson, step, work));
    return this.withRuns(learner, work, new Map(visible));
  }

  /** With every run, guessed or not. The dashboard shows the instructor's runs, and the instructor need not guess. */
  workWithAllRuns(learner: string, compiled: CompiledLesson): Work {
    return this.withRuns(
      learner,
      this.withoutRuns(learner, compiled),
      this.runsByStep(learner, compiled.lesson),
    );
  }

  /** It reads no result, so it is cheap enough to ask for a whole class. */
  doneSteps(learner: string, lesson: Lesson): Step[] {
    const key: LessonKey = [learner, lesson.id];
    return doneSteps(lesson, {
      guesses: this.workStore.guesses(key),
      runs: this.runStore.inLesson(learner, lesson.id),
      attempts: this.workStore.verdicts(key),
    });
  }

  /** Each step's runs, oldest first, with those that are under way. */
  runsByStep(learner: string, lesson: Lesson): Map<string, StepRun[]> {
    const stored = this.runStore.digests(learner, lesson.id);
    const blocks = blocksOf(lesson.blocks, 'run');
    const byStep = new Map<string, StepRun[]>();
    for (const step of new Set(stored.map((run) => run.step))) {
      const ofStep = stored.filter((run) => run.step === step);
      const block = blocks.find(({ id }) => id === step);
      byStep.set(step, stepRuns(ofStep, block, this.library));
    }
    return byStep;
  }

  private withoutRuns(learner: string, { lesson, questions }: CompiledLesson): Work {
    const key: LessonKey = [learner, lesson.id];
    const work = noWork();
    for (const { step, value } of this.workStore.guesses(key)) work.guesses[step] = value;
    for (const { step, attempt } of this.workStore.attempts(key)) {
      const published = questions.get(step)?.publish(attempt) ?? attempt;
      work.attempts[step] = [...(work.attempts[step] ?? []), published];
    }
    for (const { step, asked } of this.workStore.asked(key)) work.asked[step] = asked;
    for (const { step, taken } of this.workStore.hints(key))
      work.hints[step] = questions.get(step)?.hints.slice(0, taken) ?? [];
    for (const { step, text } of this.workStore.drafts(key)) work.drafts[step] = text;
    for (const [step, { starter }] of questions) {
      if (starter === undefined) continue;
      work.starters[step] = starter;
      if (!closingAttempt(work.attempts[step])) break;
    }
    return work;
  }

  private withRuns(learner: string, work: Work, runsByStep: Map<string, StepRun[]>): Work {
    const comparedWith: Work['comparedWith'] = {};
    for (const asked of Object.values(work.asked).filter(isGuess)) {
      const run = comparedRun(asked, this.beforeAnyActive(runsByStep.get(asked.block.fact.of) ?? []));
      if (run) comparedWith[asked.block.id] = run.id;
    }

    const cited = Object.values(work.asked).flatMap(({ runs }) => Object.values(runs));
    const restedOn = new Set([...cited, ...Object.values(comparedWith)]);
    const runs: Work['runs'] = {};
    for (const [step, ofStep] of runsByStep) runs[step] = this.runWork(learner, ofStep, restedOn);
    return { ...work, runs, comparedWith };
  }

  /** A run may end after a later one. A guess waits for it, so that it is never set beside one run and then another. */
  private beforeAnyActive(runs: StepRun[]): StepRun[] {
    const firstActive = runs.findIndex(({ id }) => this.runs.isActive(id));
    return firstActive < 0 ? runs : runs.slice(0, firstActive);
  }

  /** Results are large, so only the latest and the current one are read. */
  private runWork(learner: string, runs: StepRun[], restedOn: ReadonlySet<string>): RunWork {
    const history = runs.filter(({ id }) => !this.runs.isActive(id));
    const latestId = history.at(-1)?.id;
    const current = currentRun(history, restedOn)?.id;
    const resultOf = (id?: string) => (id ? this.runStore.result(learner, id) : undefined);
    const latest = resultOf(latestId);
    return {
      latest,
      sound: current === latestId ? latest : resultOf(current),
      current,
      history,
      active: runs.findLast(({ id }) => this.runs.isActive(id))?.id,
    };
  }
}
