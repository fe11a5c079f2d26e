// A learner's work as a lab report: what was asked, what they guessed and answered, and what the runs gave.
import type { LabReport, ReportEntry } from '../../../labs/api/report';
import { isDone } from '../../../labs/lesson/done';
import { isRequiredStep, isStep, type Step } from '../../../labs/lesson/lesson';
import { mysterySeed } from '../../../labs/run/mystery-id';
import { partsOfPaperId } from '../../assignments/paper-id';
import { pacer } from '../../basics/pace';
import type { CompiledLesson } from '../../content/compile-lesson';
import type { Library } from '../../content/library';
import type { RunStore } from '../../store/run-store';
import type { WorkStore } from '../../store/work-store';
import type { WorkReader } from '../work-reader';
import { guessEntry, questionEntry } from './answer-entries';
import type { ReportContext } from './context';
import { markedAsRemoved, removedLesson, removedSteps, wordlessEntries } from './removed-steps';
import { runEntry } from './run-entry';

export type LessonReport = LabReport['lessons'][number];

/** Work on an assignment's paper, or on a mystery machine, is stored as if in a lesson. */
const isLessonId = (id: string) => !partsOfPaperId(id) && mysterySeed(id) === undefined;

/** Undefined for a step that the learner has not taken. */
async function entryFor(step: Step, context: ReportContext): Promise<ReportEntry | undefined> {
  switch (step.kind) {
    case 'predict':
      return guessEntry(step, context);
    case 'run':
      return runEntry(step, context);
    case 'question':
      return questionEntry(step, context);
  }
}

async function entriesFor(steps: Step[], context: ReportContext): Promise<ReportEntry[]> {
  const entries: ReportEntry[] = [];
  for (const step of steps) {
    const entry = await entryFor(step, context);
    if (entry) entries.push(entry);
  }
  return entries;
}

/** The lesson's steps in order, and then those that it no longer has. */
async function allEntries(context: ReportContext): Promise<ReportEntry[]> {
  const { lesson, work } = context;
  const gone = removedSteps(lesson, work);
  const withGone = { ...context, lesson: { ...lesson, blocks: [...lesson.blocks, ...gone] } };
  const present = await entriesFor(lesson.blocks.filter(isStep), withGone);
  const removed = [...(await entriesFor(gone, withGone)), ...wordlessEntries(work)];
  return [...present, ...removed.map(markedAsRemoved)];
}

export class Reports {
  /** `here` is how a report names the machine that measured: one of `HERE`. */
  constructor(
    private readonly library: Library,
    private readonly workReader: WorkReader,
    private readonly runStore: RunStore,
    private readonly here: string,
    private readonly workStore: WorkStore,
  ) {}

  /** The lessons in which the learner has done something: the course's in order, and then any that have left it. */
  async lessonsOf(learner: string): Promise<LessonReport[]> {
    const pace = pacer();
    const inCourse = this.library.outlines.map(({ lesson }) => lesson.id);
    const workedIn = this.workStore.overview.lessonsWorkedIn(learner);
    const reports: LessonReport[] = [];

    for (const id of inCourse.filter((id) => workedIn.includes(id))) {
      const compiled = await this.library.rendered(id);
      const context = await this.contextOf(learner, compiled, pace);
      const { title, blocks } = compiled.lesson;
      const finished = blocks.filter(isRequiredStep).every((step) => isDone(step, context.work));
      reports.push({ id, title, entries: await allEntries(context), finished });
    }
    for (const id of workedIn.filter((id) => !inCourse.includes(id) && isLessonId(id))) {
      const lesson = removedLesson(id);
      const context = await this.contextOf(learner, { lesson, questions: new Map() } as CompiledLesson, pace);
      reports.push({
        id,
        title: lesson.title,
        entries: await allEntries(context),
        finished: false,
        removed: true,
      });
    }
    return reports.filter(({ entries }) => entries.length > 0);
  }

  private async contextOf(
    learner: string,
    compiled: CompiledLesson,
    pace: ReportContext['pace'],
  ): Promise<ReportContext> {
    await pace();
    const { lesson } = compiled;
    const work = this.workReader.work(learner, compiled);
    const hints = this.workStore.hints([learner, lesson.id]);
    const alreadyRead = new Map(Object.values(work.runs).map(({ current, sound }) => [current, sound]));
    return {
      lesson,
      work,
      hintsTaken: new Map(hints.map(({ step, taken }) => [step, taken])),
      here: this.here,
      resultOf: (id) => alreadyRead.get(id) ?? this.runStore.result(learner, id),
      pace,
    };
  }
}
