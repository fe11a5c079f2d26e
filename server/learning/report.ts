// A learner's work as a lab report: what was asked, what they guessed and answered, and what the runs gave.
import type { LabReport, ReportEntry } from '../../labs/api/class';
import { escapeHtml } from '../../labs/basics/html';
import { unique } from '../../labs/basics/lists';
import { formatQuantity } from '../../labs/basics/units';
import { isDone } from '../../labs/lesson/done';
import { guessedCurve } from '../../labs/lesson/guessed-curve';
import {
  isRequiredStep,
  isStep,
  type PredictBlock,
  type QuestionBlock,
  type RunBlock,
  type Step,
} from '../../labs/lesson/lesson';
import { lastGoodResult, type Work } from '../../labs/lesson/work';
import type { Machine } from '../../labs/machine/schema';
import { describeSource } from '../../labs/result/describe';
import type { Result } from '../../labs/result/result';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Library } from '../content/library';
import type { Question } from '../questions/question';
import { findQuestion } from './find-step';
import type { Machines } from './machines';
import { withValues } from './with-values';
import type { WorkReader } from './work-reader';

const MAX_FIGURES = 4;

export type LessonReport = LabReport['lessons'][number];

export class Reports {
  /** `here` is how a report names the machine that measured: one of `HERE`. */
  constructor(
    private readonly library: Library,
    private readonly machines: Machines,
    private readonly workReader: WorkReader,
    private readonly here: string,
  ) {}

  /** The lessons in which the learner has done something. */
  async lessonsOf(learner: string): Promise<LessonReport[]> {
    const { machine } = await this.machines.selected(learner);
    const started = this.library.outlines.filter(({ lesson }) => this.workReader.hasStarted(learner, lesson));
    const reports = [];
    for (const { lesson } of started) {
      const compiled = await this.library.rendered(lesson.id);
      reports.push(this.lessonReport(compiled, this.workReader.work(learner, compiled), machine));
    }
    return reports.filter(({ entries }) => entries.length > 0);
  }

  private lessonReport(compiled: CompiledLesson, work: Work, machine: Machine): LessonReport {
    const { id, title, blocks } = compiled.lesson;
    const entries = blocks
      .filter(isStep)
      .flatMap((step) => this.entryFor(step, compiled, work) ?? [])
      .map((entry) => ({ ...entry, prompt: withValues(entry.prompt, work, machine) }));
    const finished = blocks.filter(isRequiredStep).every((step) => isDone(step, work));
    return { id, title, entries, finished };
  }

  /** Undefined for a step that the learner has not taken. */
  private entryFor(step: Step, compiled: CompiledLesson, work: Work): ReportEntry | undefined {
    switch (step.kind) {
      case 'predict':
        return guessEntry(step, work, this.here);
      case 'run':
        return runEntry(step, work, this.here);
      case 'question':
        return questionEntry(step, findQuestion(compiled, step.id), work);
    }
  }
}

function guessEntry(block: PredictBlock, work: Work, here: string): ReportEntry | undefined {
  const value = work.guesses[block.id];
  if (value === undefined) return undefined;
  const curve = guessedCurve(block, work)?.map(({ devices, speedup }) => `${speedup}× on ${devices}`);
  const result = lastGoodResult(work, block.fact.of);
  const actual = result?.facts[block.fact.name];
  return {
    step: block.id,
    kind: 'guess',
    prompt: block.html,
    answer: curve?.join(', ') ?? formatQuantity({ value, unit: block.unit }),
    detail: actual ? `The result was ${formatQuantity(actual)}, ${describeSource(result, here)}.` : '',
  };
}

function runEntry(block: RunBlock, work: Work, here: string): ReportEntry | undefined {
  const result = lastGoodResult(work, block.id);
  if (!result) return undefined;
  return {
    step: block.id,
    kind: 'run',
    prompt: escapeHtml(block.title),
    answer: [result.summary ?? result.reason, ...mainFigures(result)].join(' '),
    detail: describeSource(result, here),
  };
}

/** The first few facts that are measurements, each as a sentence. */
function mainFigures({ facts, measurements }: Result): string[] {
  const figures = Object.values(facts).flatMap((fact) => {
    if (fact.measurement === undefined) return [];
    return `${measurements[fact.measurement]?.title}: ${formatQuantity(fact)}.`;
  });
  return unique(figures).slice(0, MAX_FIGURES);
}

function questionEntry(block: QuestionBlock, question: Question, work: Work): ReportEntry | undefined {
  const attempts = work.attempts[block.id] ?? [];
  if (attempts.length === 0) return undefined;
  const answers = attempts
    .flatMap(({ response }) => response ?? [])
    .map((response) => question.responseText(response));
  return {
    step: block.id,
    kind: 'question',
    prompt: block.html,
    answer: answers.at(-1) ?? '',
    detail: answers.length > 1 ? `At first: ${answers[0]}` : '',
    verdict: attempts.at(-1)?.verdict,
    tries: answers.length,
    hints: work.hints[block.id]?.length ?? 0,
  };
}
