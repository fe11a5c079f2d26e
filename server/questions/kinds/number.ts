// :::number: work out a figure, which may rest on the learner's own runs. The response is what they typed.
import type { ContainerDirective } from 'mdast-util-directive';
import { z } from 'zod';
import { InputError } from '../../../labs/basics/errors';
import { numberIn } from '../../../labs/basics/schemas';
import { sum } from '../../../labs/basics/statistics';
import { convert, parseQuantity, unitLabel, unitOf, type Quantity } from '../../../labs/basics/units';
import { lookUp } from '../../../labs/lesson/conditions';
import type { FactRef, Html } from '../../../labs/lesson/lesson';
import { attributes } from '../../markdown/attributes';
import { problem, type LessonSource } from '../../markdown/source';
import type { QuestionContext, QuestionKind } from '../kind';

/** A product of facts and fixed quantities, each to the power 1 or -1. */
type Formula = Factor[];

interface Factor {
  term: FactRef | Quantity;
  unit: string;
  power: 1 | -1;
}

interface Key {
  unit: string;
  formula: Formula;
  /** As a fraction of the right answer. */
  tolerance: number;
  mistakes: { formula: Formula; reply: Html }[];
  explanation: Html;
}

/** They stand for answer × times ÷ per. */
const formulaAttributes = z.strictObject({
  answer: z.string(),
  times: z.string().optional(),
  per: z.string().optional(),
});

/** Matches "1.5 GB" and "8", but no run.fact, even where the run's id starts with a digit. */
const FIXED_QUANTITY = /^[\d.]+(\s|[^.]*$)/;
/** So that rounding does not fail an answer at the very edge of the tolerance. */
const ROUNDING = 1e-9;

function readFactor(text: string, power: 1 | -1, node: ContainerDirective, source: LessonSource): Factor {
  if (FIXED_QUANTITY.test(text)) {
    const quantity = parseQuantity(text);
    return { term: quantity, unit: quantity.unit, power };
  }
  const { fact, unit } = source.cite(text, node);
  if (unit === undefined) throw problem(`${text} is a name, not a number`);
  return { term: fact, unit, power };
}

function readFormula(
  { answer, times, per }: z.output<typeof formulaAttributes>,
  unit: string,
  node: ContainerDirective,
  source: LessonSource,
): Formula {
  const formula = [readFactor(answer, 1, node, source)];
  if (times !== undefined) formula.push(readFactor(times, 1, node, source));
  if (per !== undefined) formula.push(readFactor(per, -1, node, source));

  for (const dimension of ['bytes', 'seconds'] as const) {
    const exponent = sum(formula.map((factor) => unitOf(factor.unit)[dimension] * factor.power));
    if (exponent !== unitOf(unit)[dimension])
      throw problem(`answer × times ÷ per does not come out in "${unit}"`);
  }
  return formula;
}

/** In bytes and seconds. */
const sizeOf = ({ value, unit }: Quantity) => value * unitOf(unit).scale;

/** Undefined if the formula rests on a fact that this learner's machine and runs have not given. */
function evaluate(formula: Formula, unit: string, { basis }: QuestionContext): number | undefined {
  let product = 1 / unitOf(unit).scale;
  for (const { term, power } of formula) {
    const quantity = 'of' in term ? lookUp(term, basis) : term;
    if (typeof quantity !== 'object') return undefined;
    product *= sizeOf(quantity) ** power;
  }
  return product;
}

function isNear(given: number, wanted: number | undefined, tolerance: number): boolean {
  return wanted !== undefined && Math.abs(given - wanted) <= Math.abs(wanted) * (tolerance + ROUNDING);
}

/** Whether `given` would pass for `wanted` whatever the learner's runs gave, as it can when both cite the same facts. */
function isAlwaysNear(given: Formula, wanted: Formula, tolerance: number): boolean {
  const factsOf = (formula: Formula) =>
    formula
      .flatMap(({ term, power }) => ('of' in term ? `${term.of}.${term.name} ${power}` : []))
      .sort()
      .join();
  const fixedPartOf = (formula: Formula) =>
    formula.reduce(
      (product, { term, power }) => ('of' in term ? product : product * sizeOf(term) ** power),
      1,
    );
  return factsOf(given) === factsOf(wanted) && isNear(fixedPartOf(given), fixedPartOf(wanted), tolerance);
}

/** For a wrong answer that the author did not foresee. */
function stockReply(given: number, wanted: number, tolerance: number): string {
  const isOffBy = (factor: number) =>
    isNear(given, wanted * factor, tolerance) || isNear(given, wanted / factor, tolerance);
  if (isOffBy(1000) || isOffBy(1e6))
    return 'The digits look right and the scale does not. Check the prefixes of your units.';
  if (isOffBy(8)) return 'That is out by a factor of eight. Have bits and bytes changed places?';
  return `That is too ${given > wanted ? 'high' : 'low'}.`;
}

export default {
  type: 'number',

  compile(directive) {
    const { node, source } = directive;
    const given = directive.attributes({
      unit: z.string().default(''),
      tolerance: numberIn('%', z.number().min(0).max(100)).default(10),
      ...formulaAttributes.shape,
    });
    const { unit } = given;
    const mistakes = directive.compileEach('mistake', (mistake) => ({
      formula: readFormula(attributes(formulaAttributes, mistake), unit, mistake, source),
      reply: directive.html(mistake.children),
    }));
    return {
      form: { type: 'number', unit },
      key: {
        unit,
        formula: readFormula(given, unit, node, source),
        tolerance: given.tolerance / 100,
        mistakes,
        explanation: directive.takeExplanation(),
      },
    };
  },

  mark({ unit, formula, tolerance, mistakes, explanation }, response, context) {
    const wanted = evaluate(formula, unit, context);
    if (wanted === undefined) {
      throw new InputError(
        'no-key',
        'This question rests on figures that your runs have not given, on one machine, so it cannot be marked.',
      );
    }
    const given = convert(parseQuantity(String(response), unit), unit);
    if (isNear(given, wanted, tolerance))
      return { response, verdict: 'right', reply: explanation, solution: { value: wanted, unit } };

    const foreseen = mistakes.find((mistake) =>
      isNear(given, evaluate(mistake.formula, unit, context), tolerance),
    );
    const reply = foreseen?.reply ?? `<p>${stockReply(given, wanted, tolerance)}</p>`;
    return { response, verdict: 'wrong', reply };
  },

  reveal({ unit, formula, explanation }, context) {
    const value = evaluate(formula, unit, context);
    return { reply: explanation, solution: value === undefined ? undefined : { value, unit } };
  },

  canBeTried: ({ formula, unit }, context) => evaluate(formula, unit, context) !== undefined,

  sharesAnswer: (key, other) => isAlwaysNear(other.formula, key.formula, key.tolerance),

  hasRightMistake: ({ formula, mistakes, tolerance }) =>
    mistakes.some((mistake) => isAlwaysNear(mistake.formula, formula, tolerance)),

  responseText({ unit }, response) {
    const typed = String(response);
    const lacksUnit = /[\d.]$/.test(typed);
    if (!lacksUnit) return typed;
    return ['x', '%'].includes(unit) ? typed + unitLabel(unit) : `${typed} ${unitLabel(unit)}`.trim();
  },

  isWrittenReply: ({ mistakes }, reply) => mistakes.some((mistake) => mistake.reply === reply),
} satisfies QuestionKind<'number', Key>;
