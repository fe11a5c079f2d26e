// :::predict and :::curve, which ask for a guess before a run.
import type { ContainerDirective } from 'mdast-util-directive';
import { z } from 'zod';
import { at } from '../../labs/basics/lists';
import { numberIn } from '../../labs/basics/schemas';
import type { PredictBlock } from '../../labs/lesson/lesson';
import { attributes, factAttribute, stepId } from './attributes';
import { compileConditions } from './conditions';
import { prose } from './prose';
import { problem, type LessonSource } from './source';

const assumes = z.string().optional();

/**
 * A guess may ask only that earlier runs had the lesson's own settings, since a learner can always see to that. Its own
 * run comes after it, so it rests on nothing of that.
 */
function promptOf(node: ContainerDirective, assumed: string | undefined, source: LessonSource) {
  source.takeCitedRuns();
  const conditions = compileConditions(assumed, node, source);
  if (conditions?.some((condition) => 'operator' in condition))
    throw problem("a guess may assume only the ids of runs, which means that they had the lesson's settings");
  return { html: prose(node.children, source), assumes: conditions };
}

export function compilePredict(node: ContainerDirective, source: LessonSource): PredictBlock {
  const { fact, unit } = source.cite(factAttribute(node), node);
  if (fact.of === 'machine' || unit === undefined) throw problem('a guess must be about a fact of a run');

  const bound = numberIn(unit, z.number().positive());
  const shape = { id: stepId, assumes, fact: z.string(), min: bound.default(1), max: bound.default(10_000) };
  const { id, min, max, assumes: assumed } = attributes(z.strictObject(shape), node);
  if (min >= max) throw problem('"min" must be below "max"');
  return { kind: 'predict', id, fact, unit, min, max, ...promptOf(node, assumed, source) };
}

export function compileCurve(node: ContainerDirective, source: LessonSource): PredictBlock {
  const shape = { id: stepId, assumes, run: z.string() };
  const { id, run, assumes: assumed } = attributes(z.strictObject(shape), node);
  const { fact } = source.cite(`${run}.speedup`, node);
  // Speed-up is measured against the first count, so there is nothing to guess about that one.
  const counts = (source.run(run).params.devices as number[]).slice(1);
  if (counts.length === 0) throw problem('a curve needs a run on more than one device');
  return {
    kind: 'predict',
    id,
    fact,
    unit: 'x',
    min: 0,
    max: at(counts, -1),
    counts,
    ...promptOf(node, assumed, source),
  };
}
