// What is wrong with a lesson as one learner would have it. It asks the same functions as the page does.
import { applies, basisOfStep, basisOfText, citedRuns } from '../../labs/lesson/basis';
import { lookUp, type Basis } from '../../labs/lesson/conditions';
import {
  blocksOf,
  type Block,
  type FactRef,
  type Html,
  type RunBlock,
  type WhenBlock,
} from '../../labs/lesson/lesson';
import type { Citing } from '../../labs/lesson/prose';
import { shownRun, type LessonView } from '../../labs/lesson/view';
import { outcomeOf } from '../../labs/result/result';
import type { Trial } from './check-trials';
import type { Origin } from './compile-blocks';
import type { CompiledLesson } from './compile-lesson';

export interface Flaw {
  /** As "file:line". */
  where: string;
  what: string;
  /** The run that shows it. Without one, it comes of the chosen machine. */
  step?: string;
}

const VALUE_ELEMENT = /<lab-value of="([^"]*)" fact="([^"]*)">/g;

const factsIn = (html: Html): FactRef[] =>
  [...html.matchAll(VALUE_ELEMENT)].map(([, of = '', name = '']) => ({ of, name }));

export const whereIs = ({ origins, file }: CompiledLesson, block: Block) => origins.get(block)?.where ?? file;

/** Runs by WebGPU are not simulated, so nothing can be said of what rests on one. */
export const hasItsRuns = (view: LessonView, citing: Citing) =>
  citedRuns(view, citing).every(({ id }) => shownRun(view, id));

/** A fact of a run that is yet to be made, as a guess's is, is not missing. */
function isMissing(fact: FactRef, basis: Basis): boolean {
  const run = basis.runs[fact.of];
  if (fact.of !== 'machine' && !run) return false;
  return lookUp(fact, basis) === undefined && !run?.unverified?.[fact.name];
}

function missingFacts(facts: FactRef[], basis: Basis, origin: Omit<Origin, 'facts'>): Flaw[] {
  return facts
    .filter((fact) => isMissing(fact, basis))
    .map(({ of, name }) => ({
      where: origin.citedAt.get(`${of}.${name}`) ?? origin.where,
      what: `this cites ${of}.${name}, which would read "unknown"`,
      step: of === 'machine' ? undefined : of,
    }));
}

/** Text for a fact that is known or unknown can name its outcome only in what it assumes. */
function isForAnOutcome({ test, assumes = [] }: WhenBlock, { id }: RunBlock): boolean {
  if (!test) return false;
  if ('outcomes' in test) return test.run === id;
  return assumes.some((one) => 'operator' in one && one.of === id && one.name === 'outcome');
}

function missingText(compiled: CompiledLesson, view: LessonView, block: RunBlock): Flaw[] {
  const run = shownRun(view, block.id);
  const hasText = blocksOf(view.lesson.blocks, 'when').some(
    (when) => isForAnOutcome(when, block) && applies(when, basisOfText(view, when)),
  );
  if (!run || hasText) return [];
  const what = `no text fits the run "${block.id}" when it comes out as "${outcomeOf(run)}"`;
  return [{ where: whereIs(compiled, block), what, step: block.id }];
}

function flawsOfBlock(compiled: CompiledLesson, view: LessonView, block: Block): Flaw[] {
  const origin = compiled.origins.get(block) ?? { where: compiled.file, facts: [], citedAt: new Map() };
  switch (block.kind) {
    case 'heading':
      return [];
    case 'run':
      return missingText(compiled, view, block);
    case 'prose':
    case 'when': {
      const basis = basisOfText(view, block);
      const isShown = block.kind === 'prose' || applies(block, basis);
      return isShown ? missingFacts(factsIn(block.html), basis, origin) : [];
    }
    case 'predict':
    case 'question': {
      const basis = hasItsRuns(view, block) ? basisOfStep(view, block) : undefined;
      return basis ? missingFacts(origin.facts, basis, origin) : [];
    }
  }
}

export function flawsOfText(compiled: CompiledLesson, { view }: Trial): Flaw[] {
  const { lesson, notes, file, closingCitedAt } = compiled;
  return [
    ...lesson.blocks.flatMap((block) => flawsOfBlock(compiled, view, block)),
    ...missingFacts(factsIn(lesson.keyPoints + notes), basisOfText(view), {
      where: file,
      citedAt: closingCitedAt,
    }),
  ];
}
