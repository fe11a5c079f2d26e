import { awaitsGuess, doneSteps, isGoodStatus } from '../../labs/lesson/done';
import { blocksOf, type Lesson, type Step } from '../../labs/lesson/lesson';
import type { RunWork, Work } from '../../labs/lesson/work';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Runs } from '../runs/runs';
import type { RunStore } from '../store/run-store';
import type { LessonKey, WorkStore } from '../store/work-store';

/** Puts together, from the stores, what a learner has done in a lesson. */
export class WorkReader {
  constructor(
    private readonly workStore: WorkStore,
    private readonly runStore: RunStore,
    private readonly runs: Pick<Runs, 'isActive'>,
  ) {}

  /** As the learner may see it: a run made for the whole class is left out until their guess about it is locked. */
  work(learner: string, compiled: CompiledLesson): Work {
    const work = this.withoutRuns(learner, compiled);
    const isVisible = (step: string) => !awaitsGuess(compiled.lesson, step, work);
    return { ...work, runs: this.runsIn(learner, compiled.lesson, isVisible) };
  }

  /** With every run, guessed or not. The dashboard shows the instructor's runs, and the instructor need not guess. */
  workWithAllRuns(learner: string, compiled: CompiledLesson): Work {
    return {
      ...this.withoutRuns(learner, compiled),
      runs: this.runsIn(learner, compiled.lesson, () => true),
    };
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

  hasStarted(learner: string, lesson: Lesson): boolean {
    const hasTried = this.workStore.verdicts([learner, lesson.id]).length > 0;
    return hasTried || this.doneSteps(learner, lesson).length > 0;
  }

  private withoutRuns(learner: string, { lesson, questions }: CompiledLesson): Work {
    const key: LessonKey = [learner, lesson.id];
    const work: Work = { guesses: {}, runs: {}, attempts: {}, hints: {}, drafts: {} };
    for (const { step, value } of this.workStore.guesses(key)) work.guesses[step] = value;
    for (const { step, attempt } of this.workStore.attempts(key))
      work.attempts[step] = [...(work.attempts[step] ?? []), attempt];
    for (const { step, taken } of this.workStore.hints(key))
      work.hints[step] = questions.get(step)?.hints.slice(0, taken) ?? [];
    for (const { step, text } of this.workStore.drafts(key)) work.drafts[step] = text;
    return work;
  }

  /** Results are large, so for each step only the latest and the last good one are read. */
  private runsIn(learner: string, lesson: Lesson, isVisible: (step: string) => boolean): Work['runs'] {
    const blocks = new Map(blocksOf(lesson.blocks, 'run').map((block) => [block.id, block]));
    const newestFirst = this.runStore.inLesson(learner, lesson.id).filter(({ step }) => isVisible(step));

    const byStep: Work['runs'] = {};
    for (const { id, step, status } of newestFirst) {
      const found: RunWork = byStep[step] ?? {};
      byStep[step] = found;
      if (this.runs.isActive(id)) {
        found.active ??= id;
        continue;
      }
      const isLastGood = !found.sound && isGoodStatus(status, blocks.get(step));
      if (found.latest && !isLastGood) continue;
      const result = this.runStore.result(learner, id);
      found.latest ??= result;
      if (isLastGood) found.sound = result;
    }
    return byStep;
  }
}
