// What a class has made of each step of a lesson. Nothing here names a student.
import type { StepTally, WrongAnswer } from '../../labs/api/class';
import { escapeHtml } from '../../labs/basics/html';
import { unique } from '../../labs/basics/lists';
import { basisOfStep } from '../../labs/lesson/basis';
import { closesQuestion, isGoodStatus } from '../../labs/lesson/done';
import {
  isStep,
  type Html,
  type PredictBlock,
  type QuestionBlock,
  type RunBlock,
} from '../../labs/lesson/lesson';
import { hasOwnSettings, type StepRun } from '../../labs/lesson/step-run';
import type { LessonView } from '../../labs/lesson/view';
import type { Attempt } from '../../labs/lesson/work';
import { describeSource, HERE } from '../../labs/result/describe';
import type { Status } from '../../labs/result/result';
import { INSTRUCTOR } from '../basics/learners';
import type { Library } from '../content/library';
import { findQuestion } from '../learning/find-step';
import type { Machines } from '../learning/machines';
import { viewOf } from '../learning/views';
import { withValues } from '../learning/with-values';
import type { WorkReader } from '../learning/work-reader';
import type { Question } from '../questions/question';
import type { Student } from '../store/class-store';
import type { RunStore } from '../store/run-store';
import type { WorkStore } from '../store/work-store';

const MAX_WRONG_ANSWERS = 3;
const MAX_EXAMPLES = 3;

interface Dependencies {
  library: Library;
  machines: Machines;
  workReader: WorkReader;
  stores: { work: WorkStore; runs: RunStore };
}

interface StudentAttempt {
  learner: string;
  attempt: Attempt;
}

type FillIn = (html: Html) => Html;

export async function tallies(
  { library, machines, workReader, stores }: Dependencies,
  students: Student[],
  lesson: string,
): Promise<StepTally[]> {
  const [compiled, machineList] = await Promise.all([library.rendered(lesson), machines.list(INSTRUCTOR)]);
  const guesses = stores.work.everyonesGuesses(lesson);
  const attempts = stores.work.everyonesAttempts(lesson);
  const runs = stores.runs.everyonesStatuses(lesson);

  const studentIds = new Set(students.map(({ id }) => id));
  function ofStudents<Row extends { learner: string; step: string }>(rows: Row[], step: string): Row[] {
    return rows.filter((row) => row.step === step && studentIds.has(row.learner));
  }

  // The figures on the dashboard are those of the instructor's own machine and runs.
  const view = viewOf(compiled.lesson, workReader.workWithAllRuns(INSTRUCTOR, compiled), machineList);

  return compiled.lesson.blocks.filter(isStep).map((step) => {
    switch (step.kind) {
      case 'predict':
        return guessTally(step, ofStudents(guesses, step.id), view);
      case 'run':
        return runTally(step, ofStudents(runs, step.id));
      case 'question':
        return questionTally(step, findQuestion(compiled, step.id), ofStudents(attempts, step.id), view);
    }
  });
}

const countLearners = (rows: { learner: string }[]) => unique(rows.map(({ learner }) => learner)).length;

function fillerFor(block: PredictBlock | QuestionBlock, view: LessonView): FillIn {
  const basis = basisOfStep(view, block) ?? { runs: {} };
  return (html) => withValues(html, basis);
}

/** The guesses were about the lesson's own settings, so the instructor's runs with others are not their result. */
function guessTally(
  block: PredictBlock,
  guesses: { value: number; machine: string | null }[],
  view: LessonView,
): StepTally {
  const givesResult = (run: StepRun) => hasOwnSettings(run) && Object.hasOwn(run.facts, block.fact.name);
  const run = view.work.runs[block.fact.of]?.history.findLast(givesResult);
  // The prompt's figures must be of the machine that gave the result.
  const selected = (run && view.catalogue.machine(run.machine)) ?? view.selected;
  const unguessed = { ...view, selected, work: { ...view.work, asked: {} } };
  return {
    id: block.id,
    kind: 'predict',
    prompt: fillerFor(block, unguessed)(block.html),
    done: guesses.length,
    unit: block.unit,
    guesses: guesses.map(({ value }) => value).sort((a, b) => a - b),
    actual: run?.facts[block.fact.name],
    source: run && describeSource(run, HERE.inClass),
    aboutOtherMachines: guesses.filter(({ machine }) => run && machine && machine !== run.machine).length,
  };
}

function runTally(block: RunBlock, runs: { learner: string; status: Status }[]): StepTally {
  return {
    id: block.id,
    kind: 'run',
    prompt: escapeHtml(block.title),
    done: countLearners(runs.filter(({ status }) => isGoodStatus(status, block))),
    shareable: !block.optional && !block.picksChanges,
  };
}

function questionTally(
  block: QuestionBlock,
  question: Question,
  attempts: StudentAttempt[],
  view: LessonView,
): StepTally {
  const fillIn = fillerFor(block, view);
  const firsts = firstAttempts(attempts);
  return {
    id: block.id,
    kind: 'question',
    prompt: fillIn(block.html),
    tried: firsts.length,
    done: attempts.filter(({ attempt }) => closesQuestion(attempt)).length,
    rightFirstTime: firsts.filter(({ verdict }) => verdict === 'right').length,
    wrong: commonestWrongAnswers(question, attempts, fillIn),
  };
}

function firstAttempts(oldestFirst: StudentAttempt[]): Attempt[] {
  const byLearner = new Map<string, Attempt>();
  for (const { learner, attempt } of oldestFirst) {
    if (!byLearner.has(learner)) byLearner.set(learner, attempt);
  }
  return [...byLearner.values()];
}

/** Answers that got the same reply are one misconception, whatever digits were typed. */
function commonestWrongAnswers(
  question: Question,
  attempts: StudentAttempt[],
  fillIn: FillIn,
): WrongAnswer[] {
  const wrong = attempts.filter(({ attempt }) => !closesQuestion(attempt) && attempt.reply);
  const misconceptions = unique(wrong.map(({ attempt }) => attempt.reply)).map((reply) => {
    const alike = wrong.filter(({ attempt }) => attempt.reply === reply);
    const examples = unique(alike.map(({ attempt }) => attempt.responseText ?? ''));
    return {
      answer: escapeHtml(examples.slice(0, MAX_EXAMPLES).join('; ')),
      students: countLearners(alike),
      talkingPoint: fillIn(talkingPoint(question, reply)),
    };
  });
  return misconceptions.sort((a, b) => b.students - a.students).slice(0, MAX_WRONG_ANSWERS);
}

/** A stock reply such as "too low" gives an instructor nothing to say, so the question's first hint follows it. */
function talkingPoint(question: Question, reply: Html): Html {
  return question.isWrittenReply(reply) ? reply : reply + (question.hints[0] ?? '');
}
