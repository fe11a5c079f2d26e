// Which of a learner's runs a block takes its figures from.
//
// Text follows the run that is on show. A guess or a question takes the newest runs that fit what it assumes, and
// keeps them once it is locked or tried. Runs that are cited together must be of one machine.
import { outcomeOf } from '../result/result';
import { allHold, lookUp, type Basis } from './conditions';
import { isClosed } from './done';
import {
  blocksOf,
  type Block,
  type PredictBlock,
  type QuestionBlock,
  type RunBlock,
  type WhenBlock,
} from './lesson';
import type { Citing } from './prose';
import { citedMachine, type CitedMachine, type StepRun } from './step-run';
import { destinationOf, followsChoice, runBlock, shownRun, type LessonView } from './view';
import { askedOf, findRun, isEditedSince, type Asked, type Work } from './work';

/** The run steps that a block cites, the last in the lesson first. One that has no good run yet gives no figures. */
export function citedRuns(view: LessonView, { cites = [] }: Citing): RunBlock[] {
  return blocksOf(view.lesson.blocks, 'run')
    .filter(({ id }) => cites.includes(id))
    .reverse();
}

/** A step's good runs, the one on show and then the newest first. Of equal requests, only the first is kept. */
function candidatesOf(view: LessonView, step: string): StepRun[] {
  const shown = shownRun(view, step);
  if (!shown) return [];
  const earlier = view.work.runs[step]?.history.filter(({ good }) => good).reverse() ?? [];
  const byRequest = new Map<string, StepRun>();
  for (const run of [shown, ...earlier]) {
    const request = JSON.stringify([run.machine, run.changes, run.params]);
    if (!byRequest.has(request)) byRequest.set(request, run);
  }
  return [...byRequest.values()];
}

interface Options {
  block: RunBlock;
  runs: StepRun[];
}

/** Every way to take one run from each step, the most wanted first. Those that follow the choice are of one machine. */
function* agreeingRuns(view: LessonView, options: Options[], machine?: string): Generator<Basis['runs']> {
  const [first, ...rest] = options;
  if (!first) {
    yield {};
    return;
  }
  const mustAgree = followsChoice(view, first.block);
  for (const run of first.runs) {
    if (mustAgree && machine !== undefined && run.machine !== machine) continue;
    for (const others of agreeingRuns(view, rest, mustAgree ? run.machine : machine))
      yield { [first.block.id]: run, ...others };
  }
}

/** `pinned` names a step whose run on show is the only one that will do. */
function optionsFor(view: LessonView, citing: Citing, pinned?: string): Options[] {
  return citedRuns(view, citing)
    .map((block) => {
      const runs = candidatesOf(view, block.id);
      return { block, runs: block.id === pinned ? runs.slice(0, 1) : runs };
    })
    .filter(({ runs }) => runs.length > 0);
}

const firstOfEach = (options: Options[]): Basis['runs'] =>
  Object.fromEntries(options.flatMap(({ block, runs }) => runs.slice(0, 1).map((run) => [block.id, run])));

function machineOfRun({ catalogue }: LessonView, run: StepRun): CitedMachine | undefined {
  const { machineName: name, source, machineFacts } = run;
  if (machineFacts) return { name, source, facts: machineFacts };
  const known = catalogue.machine(run.machine);
  return known?.machine.name === name ? citedMachine(known) : undefined;
}

/**
 * What `machine` means in a block: that of a run which it cites, or else of the nearest run, below it if there is
 * one. Only before any run is it the chosen machine, so choosing another rewrites nothing that the learner has done.
 */
function machineFor(view: LessonView, runs: Basis['runs'], block?: Block): CitedMachine | undefined {
  const { blocks } = view.lesson;
  const index = block ? blocks.indexOf(block) : blocks.length;
  const nearestFirst = [...blocks.slice(index), ...blocks.slice(0, index).reverse()];
  const steps = blocksOf(nearestFirst, 'run').filter((step) => followsChoice(view, step));
  const cited = steps.flatMap(({ id }) => runs[id] ?? []);
  const shown = steps.flatMap(({ id }) => shownRun(view, id) ?? []);
  const run = cited[0] ?? shown[0];
  return run ? machineOfRun(view, run) : citedMachine(view.selected);
}

export interface TextBasis extends Basis {
  /** The learner has no runs that agree, so these are of different machines. */
  mixed: boolean;
}

function testedRun({ test }: WhenBlock): string | undefined {
  if (!test) return undefined;
  return 'run' in test ? test.run : test.fact.of;
}

/** For prose and conditional text. Without a block, it is for the key points and the notes. */
export function basisOfText(view: LessonView, block?: Block & Citing): TextBasis {
  const citing = block ?? view.lesson.closing ?? {};
  const options = optionsFor(view, citing, block?.kind === 'when' ? testedRun(block) : undefined);
  const [agreeing] = agreeingRuns(view, options);
  const runs = agreeing ?? firstOfEach(options);
  return { runs, machine: machineFor(view, runs, block), mixed: !agreeing };
}

export function applies({ test, assumes }: WhenBlock, basis: TextBasis): boolean {
  if (assumes && (basis.mixed || !allHold(assumes, basis))) return false;
  if (!test) return true;
  if ('fact' in test) return (lookUp(test.fact, basis) !== undefined) === test.known;
  const run = basis.runs[test.run];
  if (!run) return false;
  return 'change' in test
    ? Boolean(run.changes?.includes(test.change))
    : test.outcomes.includes(outcomeOf(run));
}

/** The runs and the machine that a guess was locked against, or an attempt marked against. */
export function basisAsAsked({ runs, machine }: Asked, work: Work): Basis {
  const found = Object.entries(runs).flatMap(([step, id]): [string, StepRun][] => {
    const run = findRun(work, step, id);
    return run ? [[step, run]] : [];
  });
  return { runs: Object.fromEntries(found), machine };
}

/**
 * The cited runs must be of the machine that the guessed run will go to, unless that machine cannot make them. Where
 * the lesson names one GPU for both, they must be of that GPU too.
 */
function basisOfOpenGuess(view: LessonView, guess: PredictBlock): Basis | undefined {
  const block = runBlock(view, guess.fact.of);
  if (!block) return undefined;
  const { target, params } = destinationOf(view, block, view.selected);
  const options = optionsFor(view, guess).map((cited) => {
    const bothFollowChoice = followsChoice(view, block) && followsChoice(view, cited.block);
    if (!bothFollowChoice || destinationOf(view, cited.block, target).obstacle) return cited;
    const needsSameGpu = cited.block.params.gpu === block.params.gpu;
    const fits = (run: StepRun) =>
      run.machine === target.id && (!needsSameGpu || run.params.gpu === params.gpu);
    return { ...cited, runs: cited.runs.filter(fits) };
  });

  for (const runs of agreeingRuns(view, options)) {
    const machine = followsChoice(view, block) ? citedMachine(target) : machineFor(view, runs, guess);
    if (allHold(guess.assumes, { runs, machine })) return { runs, machine };
  }
  return undefined;
}

function basisOfOpenQuestion(view: LessonView, question: QuestionBlock): Basis | undefined {
  const { form } = question;
  const target = form.type === 'target' ? form.fact.of : undefined;
  for (const runs of agreeingRuns(view, optionsFor(view, question, target))) {
    const basis = { runs, machine: machineFor(view, runs, question) };
    if (allHold(question.assumes, basis)) return basis;
  }
  return undefined;
}

/** A target is about the run on show, and any other question keeps the runs of its first try. */
function keepsItsRuns(question: QuestionBlock, asked: Asked<QuestionBlock>, work: Work): boolean {
  if (isClosed(work, question.id)) return true;
  const citesAll = question.cites?.every((step) => asked.runs[step]) ?? true;
  return citesAll && !isEditedSince(asked, question) && !asked.recovered && question.form.type !== 'target';
}

/** Undefined for an open step whose figures none of the learner's runs can give. `missingRuns` says what would. */
export function basisOfStep(view: LessonView, step: PredictBlock | QuestionBlock): Basis | undefined {
  const { work } = view;
  if (step.kind === 'predict') {
    const asked = askedOf(step, work);
    return asked ? basisAsAsked(asked, work) : basisOfOpenGuess(view, step);
  }
  const asked = askedOf(step, work);
  return asked && keepsItsRuns(step, asked, work)
    ? basisAsAsked(asked, work)
    : basisOfOpenQuestion(view, step);
}
