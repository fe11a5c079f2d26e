import { InputError, unknownName } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import { convert, formatQuantity, parseQuantity, unitOf, type Quantity } from '../../labs/basics/units';
import type { FactRef } from '../../labs/lesson/lesson';
import type { Attempt, Response } from '../../labs/lesson/work';
import type { ChoiceKey, Formula, Key, LinkKey, MatrixKey, NumberKey, ShaderKey, TargetKey } from './keys';

export type Facts = (fact: FactRef) => Quantity | string | undefined;

/** Undefined if it rests on a fact that this learner's machine did not give. */
function evaluate(formula: Formula, unit: string, facts: Facts): number | undefined {
  let product = 1 / unitOf(unit).scale;
  for (const { term, power } of formula) {
    const quantity = 'of' in term ? facts(term) : term;
    if (typeof quantity !== 'object') return undefined;
    product *= (quantity.value * unitOf(quantity.unit).scale) ** power;
  }
  return product;
}

function gradeChoice({ right, replies }: ChoiceKey, response?: Response): Attempt {
  if (response === undefined) return { verdict: 'shown', reply: at(replies, right), solution: right };
  const reply = typeof response === 'number' ? replies[response] : undefined;
  if (reply === undefined)
    throw new InputError('bad-answer', `Choose one of the ${replies.length} answers, by its number from 0.`);
  return response === right
    ? { response, verdict: 'right', reply, solution: right }
    : { response, verdict: 'wrong', reply };
}

function nudge(given: number, wanted: number, near: (a: number, b: number) => boolean): string {
  const offBy = (factor: number) => near(given, wanted * factor) || near(given, wanted / factor);
  if (offBy(1000) || offBy(1e6))
    return 'The digits look right and the scale does not. Check the prefixes of your units.';
  if (offBy(8)) return 'That is out by a factor of eight. Have bits and bytes changed places?';
  return `That is too ${given > wanted ? 'high' : 'low'}.`;
}

function gradeNumber(key: NumberKey, facts: Facts, response?: Response): Attempt {
  const { unit, tolerance, explanation } = key;
  const wanted = evaluate(key.formula, unit, facts);
  const solution = wanted === undefined ? undefined : { value: wanted, unit };
  if (response === undefined) return { verdict: 'shown', reply: explanation, solution };
  if (wanted === undefined) {
    throw new InputError(
      'no-key',
      'This question rests on a figure that your runs have not given, so it cannot be marked.',
    );
  }
  const given = convert(parseQuantity(String(response), unit), unit);
  const near = (a: number, b = NaN) => Math.abs(a - b) <= Math.abs(b) * (tolerance + 1e-9);
  if (near(given, wanted)) return { response, verdict: 'right', reply: explanation, solution };
  const mistake = key.mistakes.find(({ formula }) => near(given, evaluate(formula, unit, facts)));
  return { response, verdict: 'wrong', reply: mistake?.reply ?? `<p>${nudge(given, wanted, near)}</p>` };
}

function gradeMatrix({ cells, explanation }: MatrixKey, response?: Response): Attempt {
  const solution = cells.map(({ answer }) => answer).join();
  if (response === undefined) return { verdict: 'shown', reply: explanation, solution };
  const given = String(response).split(',');
  if (given.length !== cells.length || given.includes(''))
    throw new InputError('bad-answer', `Fill in all ${cells.length} cells first.`);

  const wrongCells = cells.flatMap(({ answer }, index) => (answer === given[index] ? [] : index));
  if (wrongCells.length === 0) return { response, verdict: 'right', reply: explanation, solution };
  const score = `${cells.length - wrongCells.length} of ${cells.length} are right.`;
  return {
    response,
    verdict: 'wrong',
    reply: `<p>${score} ${at(cells, at(wrongCells, 0)).clue}</p>`,
    wrongCells,
  };
}

function gradeLink({ links, right, mistakes, explanation }: LinkKey, response?: Response): Attempt {
  if (response === undefined) return { verdict: 'shown', reply: explanation, solution: right[0] };
  const picked = String(response);
  if (!links.includes(picked)) throw unknownName('link', picked, links);
  if (right.includes(picked)) return { response, verdict: 'right', reply: explanation, solution: picked };
  const reply = mistakes.find(({ links }) => links.includes(picked))?.reply;
  return {
    response,
    verdict: 'wrong',
    reply: reply ?? '<p>Trace the whole way on the map, one link at a time.</p>',
  };
}

/** It is the learner's latest run that is marked, so the response itself says nothing. */
function gradeTarget(
  { fact, goal, atMost, explanation }: TargetKey,
  facts: Facts,
  response?: Response,
): Attempt {
  if (response === undefined) return { verdict: 'shown', reply: explanation };
  const reached = facts(fact);
  if (typeof reached !== 'object')
    throw new InputError('no-key', 'Your latest run did not give this figure. Run it again first.');
  const text = formatQuantity(reached);
  if (atMost ? reached.value <= goal.value : reached.value >= goal.value)
    return { response: text, verdict: 'right', reply: explanation };
  return {
    response: text,
    verdict: 'wrong',
    reply: `<p>Your latest run gave ${text}. Change its settings, run it again, and check once more.</p>`,
  };
}

/** The server runs no learner's code, so it takes the page's word. */
function gradeShader({ explanation }: ShaderKey, response?: Response): Attempt {
  if (response === undefined) return { verdict: 'shown', reply: explanation };
  if (response !== 'passed' && response !== 'failed')
    throw new InputError('bad-answer', 'A shader has either "passed" or "failed".');
  return response === 'passed'
    ? { response, verdict: 'right', reply: explanation }
    : { response, verdict: 'wrong', reply: '' };
}

/** With no response, the learner has asked to be shown the answer. */
export function grade(key: Exclude<Key, { type: 'build' }>, facts: Facts, response?: Response): Attempt {
  switch (key.type) {
    case 'choice':
      return gradeChoice(key, response);
    case 'number':
      return gradeNumber(key, facts, response);
    case 'matrix':
      return gradeMatrix(key, response);
    case 'target':
      return gradeTarget(key, facts, response);
    case 'shader':
      return gradeShader(key, response);
    case 'link':
      return gradeLink(key, response);
  }
}

/** False if the question rests on a figure that this learner's runs have not given. */
export function canBeMarked(key: Key, facts: Facts): boolean {
  if (key.type === 'number') return evaluate(key.formula, key.unit, facts) !== undefined;
  return key.type !== 'target' || typeof facts(key.fact) === 'object';
}
