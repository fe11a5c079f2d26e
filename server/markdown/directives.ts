// The directives that tie a lesson to its runs: run, predict and when.
import type { ContainerDirective, LeafDirective } from 'mdast-util-directive';
import { toString } from 'mdast-util-to-string';
import { z } from 'zod';
import { unknownName } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import { numberIn, parseInput, slug } from '../../labs/basics/schemas';
import { anyExperiment } from '../../labs/browser/experiments';
import { resolveGpus } from '../../labs/definition/gpu-params';
import { parseParams } from '../../labs/definition/params';
import type { PredictBlock, RunBlock, WhenBlock } from '../../labs/lesson/lesson';
import { withChanges } from '../../labs/machine/changes';
import { unmetNeed } from '../../labs/machine/needs';
import { DEFAULT_MACHINE } from '../../labs/run/target';
import { prose } from './prose';
import { problem, type LessonSource } from './source';

export const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));

/** Ids become keys of plain objects, and the left side of "run.fact". */
export const stepId = slug.refine((id) => id !== 'machine' && !(id in {}), 'that id is reserved');

export function attributes<Schema extends z.ZodType>(
  schema: Schema,
  node: ContainerDirective | LeafDirective,
) {
  return parseInput(schema, node.attributes ?? {}, 'bad-content');
}

export function machineNamed(id: string, { context: around }: LessonSource) {
  const found = around.machines.get(id);
  if (!found) throw unknownName('machine', id, around.machines.keys());
  return found.machine;
}

const runAttributes = z.looseObject({
  id: stepId,
  experiment: z.string(),
  adjust: list.default([]),
  suggest: z.string().optional(),
  fallback: z.string().optional(),
  on: z.string().optional(),
  change: list.optional(),
  optional: z.literal('', 'takes no value').optional(),
});

export function compileRun(node: LeafDirective, source: LessonSource): RunBlock {
  const {
    id,
    experiment: name,
    adjust: adjustable,
    suggest,
    on,
    optional,
    change: changes,
    fallback = on ?? DEFAULT_MACHINE,
    ...given
  } = attributes(runAttributes, node);
  if (on && on !== fallback) throw problem('a run that is "on" a machine needs no fallback');
  const experiment = anyExperiment(name);
  if (on && 'browser' in experiment) throw problem(`${name} runs in the browser, and on no machine`);
  const adjust = adjustable.filter((param) => param !== 'changes');
  const picksChanges = adjust.length < adjustable.length;
  if ((changes || picksChanges) && !on) throw problem('a run with changes must be "on" a machine');
  if (changes && picksChanges) throw problem('give either "change" or "adjust=changes"');
  const machine = withChanges(machineNamed(fallback, source), changes);
  const params = parseParams(experiment.params, { ...(on && machine.defaults?.[name]), ...given });
  const stranger = adjust.find((param) => !Object.hasOwn(experiment.params, param));
  if (stranger) throw unknownName('parameter', stranger, Object.keys(experiment.params));
  const obstacle = unmetNeed(experiment.needs, machine);
  if (obstacle) throw problem(`${fallback} cannot be the fallback. ${obstacle}`);
  resolveGpus(experiment.params, params, machine.gpus.length);
  const suggested = suggest?.match(/\S+/g)?.map((setting) => {
    const [param = '', value] = setting.split('=');
    if (!value || !adjust.includes(param))
      throw problem(`suggest: "${setting}" should be NAME=VALUE, for a parameter in "adjust"`);
    return parseParams(experiment.params, { ...params, [param]: value });
  });
  return {
    kind: 'run',
    id,
    title: toString(node) || experiment.title,
    experiment: name,
    params,
    adjust,
    suggested,
    fallback,
    fixed: Boolean(on),
    changes,
    ...(picksChanges && { picksChanges }),
    // Not every browser has WebGPU, so no lesson may wait for it.
    ...((optional !== undefined || 'browser' in experiment) && { optional: true }),
    expects: [],
  };
}

export function compilePredict(node: ContainerDirective, source: LessonSource): PredictBlock {
  const cited = attributes(z.looseObject({ fact: z.string() }), node).fact;
  const { fact, unit } = source.cite(cited, node);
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
  const counts = (source.runs.get(run)?.params.devices as number[]).slice(1);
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

const TROUBLES = ['corrupt', 'hung'];

const whenAttributes = z.union(
  [
    z.strictObject({ run: z.string(), outcome: list }),
    z.strictObject({ run: z.string(), change: z.string() }),
    z.strictObject({ known: z.string() }),
    z.strictObject({ unknown: z.string() }),
  ],
  'write when{run=ID outcome=NAME}, when{run=ID change=NAME}, when{known=FACT} or when{unknown=FACT}',
);

export function compileWhen(node: ContainerDirective, source: LessonSource): WhenBlock {
  const given = attributes(whenAttributes, node);
  const citedBefore = source.citations.length;
  const html = prose(node.children, source);
  const test =
    'outcome' in given
      ? outcomeTest(given, source)
      : 'change' in given
        ? changeTest(given, source)
        : knownTest(given, node, source);
  // Text that shows only sometimes may cite facts that exist only sometimes.
  source.citations.length = citedBefore;
  return { kind: 'when', html, test };
}

function runNamed(id: string, { runs }: LessonSource): RunBlock {
  const block = runs.get(id);
  if (!block) throw unknownName('run', id, runs.keys());
  return block;
}

function changeTest(test: { run: string; change: string }, source: LessonSource) {
  const known = Object.keys(machineNamed(runNamed(test.run, source).fallback, source).changes ?? {});
  if (!known.includes(test.change)) throw unknownName('change', test.change, known);
  return test;
}

function outcomeTest({ run, outcome: outcomes }: { run: string; outcome: string[] }, source: LessonSource) {
  const block = runNamed(run, source);
  const known = [...Object.keys(anyExperiment(block.experiment).outcomes), ...TROUBLES];
  const stranger = outcomes.find((outcome) => !known.includes(outcome));
  if (stranger) throw unknownName('outcome', stranger, known);
  block.expects.push(...outcomes.filter((outcome) => TROUBLES.includes(outcome)));
  return { run, outcomes };
}

function knownTest(
  given: { known: string } | { unknown: string },
  node: ContainerDirective,
  source: LessonSource,
) {
  return {
    fact: source.cite('known' in given ? given.known : given.unknown, node).fact,
    known: 'known' in given,
  };
}
