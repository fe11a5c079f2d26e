// Each kind of question, split into the form that the page shows and the key that the server keeps.
import type { RootContent } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import { toString } from 'mdast-util-to-string';
import { z } from 'zod';
import { numberIn } from '../../labs/basics/schemas';
import { sum } from '../../labs/basics/statistics';
import { parseQuantity, unitOf } from '../../labs/basics/units';
import type { QuestionBlock } from '../../labs/lesson/lesson';
import { attributes, stepId } from '../markdown/directives';
import { prose } from '../markdown/prose';
import { problem, type LessonSource } from '../markdown/source';
import type { Formula } from './keys';
import { build, shader } from './making-questions';
import { link, matrix } from './map-questions';
import { Body, type QuestionKind } from './question-body';

const choice: QuestionKind = (body) => {
  const { node, source } = body;
  attributes(z.strictObject({ id: stepId }), node);
  const lists = body.take((child): child is Extract<RootContent, { type: 'list' }> => {
    return child.type === 'list' && child.children.every(({ checked }) => typeof checked === 'boolean');
  });
  const items = lists.flatMap(({ children }) => children);
  if (items.length < 2 || items.filter(({ checked }) => checked).length !== 1) {
    throw problem('a choice needs a list of "- [ ]" items, exactly one of them "- [x]"');
  }
  for (const item of items)
    if (item.children.length < 2) source.complain(item, 'this choice needs a reply, as a second paragraph');
  const labels = items.map(({ children }) => toString(children[0]).replace(/\s+/g, ' '));
  const label = ([first]: RootContent[]) => prose(first?.type === 'paragraph' ? first.children : [], source);
  return {
    form: { type: 'choice', choices: items.map(({ children }) => label(children)) },
    key: {
      type: 'choice',
      labels,
      right: items.findIndex(({ checked }) => checked),
      replies: items.map(({ children }) => prose(children.slice(1), source)),
    },
  };
};

const formulaShape = { answer: z.string(), times: z.string().optional(), per: z.string().optional() };

/** Reads answer × times ÷ per, and checks that it comes out in the question's unit. */
function formula(
  given: { answer: string; times?: string; per?: string },
  unit: string,
  node: ContainerDirective,
  source: LessonSource,
) {
  const factors = (
    [
      [given.answer, 1],
      [given.times, 1],
      [given.per, -1],
    ] as const
  ).flatMap(([text, power]) => {
    if (text === undefined) return [];
    const quantity = /^[\d.]+(\s|[^.]*$)/.test(text) ? parseQuantity(text) : undefined;
    const cited = quantity ? { fact: quantity, unit: quantity.unit } : source.cite(text, node);
    if (cited.unit === undefined) throw problem(`${text} is a name, not a number`);
    return { term: cited.fact, power, unit: unitOf(cited.unit) };
  });
  const comesOut = (base: 'bytes' | 'seconds') =>
    sum(factors.map(({ unit, power }) => unit[base] * power)) === unitOf(unit)[base];
  if (!comesOut('bytes') || !comesOut('seconds'))
    throw problem(`answer × times ÷ per does not come out in "${unit}"`);
  return factors.map(({ term, power }) => ({ term, power })) satisfies Formula;
}

const number: QuestionKind = (body) => {
  const { node, source } = body;
  const shape = {
    id: stepId,
    unit: z.string().default(''),
    tolerance: numberIn('%', z.number().min(0).max(100)).default(10),
  };
  const { unit, tolerance, ...given } = attributes(z.strictObject({ ...shape, ...formulaShape }), node);
  const mistakes = body.parts('mistake').map((part) => ({
    formula: formula(attributes(z.strictObject(formulaShape), part), unit, part, source),
    reply: prose(part.children, source),
  }));
  const key = { unit, formula: formula(given, unit, node, source), tolerance: tolerance / 100, mistakes };
  return { form: { type: 'number', unit }, key: { type: 'number', ...key, explanation: body.explanation() } };
};

const target: QuestionKind = (body) => {
  const { node, source } = body;
  const { fact, unit } = source.cite(attributes(z.looseObject({ fact: z.string() }), node).fact, node);
  if (fact.of === 'machine' || unit === undefined) throw problem('a target must be about a fact of a run');
  const bound = numberIn(unit, z.number()).optional();
  const { least, most } = attributes(
    z.strictObject({ id: stepId, fact: z.string(), least: bound, most: bound }),
    node,
  );
  if ((least === undefined) === (most === undefined)) throw problem('give either "least" or "most"');
  const form = {
    type: 'target',
    fact,
    goal: { value: least ?? most ?? 0, unit },
    atMost: least === undefined,
  } as const;
  return { form, key: { ...form, explanation: body.explanation() } };
};

export const QUESTION_KINDS = new Map([
  ['choice', choice],
  ['number', number],
  ['matrix', matrix],
  ['link', link],
  ['target', target],
  ['shader', shader],
  ['build', build],
]);

export function compileQuestion(kind: QuestionKind, node: ContainerDirective, source: LessonSource) {
  const { id } = attributes(z.looseObject({ id: stepId }), node);
  const body = new Body(node, source);
  const hints = body.parts('hint').map((hint) => prose(hint.children, source));
  const { form, key } = kind(body);
  const block: QuestionBlock = {
    kind: 'question',
    id,
    form,
    hintCount: hints.length,
    html: prose(body.rest, source),
    ...(form.type === 'shader' && { optional: true }),
  };
  return { block, key: { ...key, hints } };
}
