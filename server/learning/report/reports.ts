// A learner's work as a lab report: what was asked, what they guessed and answered, and what the runs gave.
import type { LabReport, ReportEntry } from '../../../labs/api/report';
import { isDone } from '../../../labs/lesson/done';
import { isRequiredStep, isStep, type Step } from '../../../labs/lesson/lesson';
import type { Library } from '../../content/library';
import type { RunStore } from '../../store/run-store';
import type { WorkStore } from '../../store/work-store';
import type { WorkReader } from '../work-reader';
import { guessEntry, questionEntry } from './answer-entries';
import type { ReportContext } from './context';
import { runEntry } from './run-entry';

export type LessonReport = LabReport['lessons'][number];

/** Undefined for a step that the learner has not taken. */
function entryFor(step: Step, context: ReportContext): ReportEntry | undefined {
  switch (step.kind) {
    case 'predict':
      return guessEntry(step, context);
    case 'run':
      return runEntry(step, context);
    case 'question':
      return questionEntry(step, context);
  }
}

function lessonReport(context: ReportContext): LessonReport {
  const { id, title, blocks } = context.lesson;
  const entries = blocks.filter(isStep).flatMap((step) => entryFor(step, context) ?? []);
  const finished = blocks.filter(isRequiredStep).every((step) => isDone(step, context.work));
  return { id, title, entries, finished };
}

export class Reports {
  /** `here` is how a report names the machine that measured: one of `HERE`. */
  constructor(
    private readonly library: Library,
    private readonly workReader: WorkReader,
    private readonly runStore: RunStore,
    private readonly here: string,
    private readonly workStore?: WorkStore,
  ) {}

  /** The lessons in which the learner has done something. */
  async lessonsOf(learner: string): Promise<LessonReport[]> {
    const { library, workReader, runStore, here } = this;
    const started = library.outlines.filter(({ lesson }) => workReader.hasStarted(learner, lesson));
    const resultOf = (id: string) => runStore.result(learner, id);
    const reports = [];
    for (const { lesson } of started) {
      const compiled = await library.rendered(lesson.id);
      const work = workReader.work(learner, compiled);
      reports.push(lessonReport({ lesson: compiled.lesson, work, here, resultOf }));
    }
    return reports.filter(({ entries }) => entries.length > 0);
  }
}
