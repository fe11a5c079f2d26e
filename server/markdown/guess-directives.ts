// :::predict and :::curve, which ask for a guess before a run.
import type { ContainerDirective } from 'mdast-util-directive';
import { z } from 'zod';
import { at } from '../../labs/basics/lists';
import { numberIn } from '../../labs/basics/schemas';
import type { PredictBlock } from '../../labs/lesson/lesson';
import { attributes, factAttribute, stepId } from './attributes';
import { prose } from './prose';
import { problem, type LessonSource } from './source';

export function compilePredict(node: ContainerDirective, source: LessonSource): PredictBlock {
  const { fact, unit } = source.cite(factAttribute(node), node);
  if (fact.of === 'machine' || unit === undefined) throw problem('a guess must be about a fact of a run');

  const bound = numberIn(unit, z.number().positive());
  const shape = { id: stepId, fact: z.string(), min: bound.default(1), max: bound.default(10_000) };
  const { id, min, max } = attributes(z.strictObject(shape), node);
  if (min >= max) throw problem('"min" must be below "max"');
  return { kind: 'predict', id, fact, unit, min, max, html: prose(node.children, source) };
}

export function compileCurve(node: ContainerDirective, source: LessonSource): PredictBlock {
  const { id, run } = attributes(z.strictObject({ id: stepId, run: z.string() }), node);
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
    html: prose(node.children, source),
  };
}
