// Which of the settings that a run offers `lanelab check` tries.
import { at, range, unique } from '../../labs/basics/lists';
import type { Control } from '../../labs/definition/params';
import type { RunBlock } from '../../labs/lesson/lesson';
import { allGpus, canPeer } from '../../labs/machine/abilities';
import type { Machine } from '../../labs/machine/schema';
import { gpuId, Topology } from '../../labs/machine/topology';

/** How a run differs from the lesson's own. */
export interface Setting {
  params: Record<string, unknown>;
  changes?: string[];
}

/** How many values of a number are tried, with both of its ends. */
const SPREAD = 7;

const distinct = <T>(items: T[], keyOf: (item: T) => unknown = (item) => item): T[] => {
  const keys = items.map((item) => JSON.stringify(keyOf(item)));
  return items.filter((_, index) => keys.indexOf(at(keys, index)) === index);
};

/** Evenly spaced on a logarithmic scale. */
function spreadOf({ min, max }: { min: number; max: number }, round: (value: number) => number): number[] {
  const low = Math.max(min, 1);
  const between = range(SPREAD - 2).map((index) => low * (max / low) ** ((index + 1) / (SPREAD - 1)));
  return unique([min, ...between.map(round), max]);
}

const nearestPowerOfTwo = (value: number) => 2 ** Math.round(Math.log2(value));

/** One pair of each kind that the machine has. Pairs of a kind have like routes, to each other and to the host. */
function unlikePairs(machine: Machine): number[][] {
  const topology = new Topology(machine);
  const gpus = allGpus(machine);
  const pairs = gpus.flatMap((a) => gpus.slice(a + 1).map((b): [number, number] => [a, b]));
  return distinct(pairs, ([a, b]) => [
    topology.pathClass(a, b),
    canPeer(machine, a, b),
    topology.route(gpuId(a), gpuId(b)).ceiling,
    [a, b].map((gpu) => topology.hostRoute(gpu).ceiling).sort(),
  ]);
}

function gpuLists(control: Extract<Control, { kind: 'gpus' }>, own: unknown, machine: Machine): number[][] {
  const all = allGpus(machine);
  const pairs = unlikePairs(machine);
  // An outcome may be about the first pair alone, so each kind of pair is also tried with a third GPU after it.
  const triples = pairs.map((pair) => [...pair, at(pair, -1) + 1]);
  const listed = Array.isArray(own) ? (own as number[]) : all;
  const orders = control.ordered ? [listed.toSorted((a, b) => a - b), listed.toReversed()] : [];
  return [[0], ...pairs, ...triples, ...orders, all].filter(
    (list) => list.length >= control.least && list.length <= control.most && list.every((gpu) => gpu in all),
  );
}

/** The first and the last are the ends of the parameter's range. */
function valuesOf(control: Control, own: unknown, machine: Machine): unknown[] {
  switch (control.kind) {
    case 'size':
      return spreadOf(control, nearestPowerOfTwo);
    case 'integer':
      return spreadOf(control, Math.round);
    case 'gpu':
      return allGpus(machine);
    case 'gpus':
      return gpuLists(control, own, machine);
    case 'counts':
      return [[1], [1, 2], [1, 3], [1, 2, 4, 8]];
    case 'choice':
      return [...control.options];
    case 'choices':
      return [...control.options.map((option) => [option]), control.options];
    case 'flag':
      return [false, true];
  }
}

/** Where the learner picks the changes: none, each by itself, and all at once. */
export function changesToTry(run: RunBlock, machine: Machine): RunBlock['changes'][] {
  if (!run.picksChanges) return [run.changes];
  const offered = Object.keys(machine.changes ?? {});
  return [[], ...offered.map((id) => [id]), offered];
}

/** As `changesToTry`, and every two together. */
function changeSettings(run: RunBlock, machine: Machine): Setting[] {
  const offered = Object.keys(machine.changes ?? {});
  const twos = offered.flatMap((first, index) => offered.slice(index + 1).map((second) => [first, second]));
  return changesToTry(run, machine)
    .toSpliced(-1, 0, ...twos)
    .map((changes) => ({ params: {}, changes }));
}

/** Each way to set two controls to an end of their ranges. */
function cornersOf(ranges: Setting[][]): Setting[] {
  const ends = ranges.map((settings) => [...settings.slice(0, 1), ...settings.slice(-1)]);
  const together = (a: Setting, b: Setting) => ({ ...a, ...b, params: { ...a.params, ...b.params } });
  return ends.flatMap((ownEnds, index) => {
    const laterEnds = ends.slice(index + 1).flat();
    return ownEnds.flatMap((end) => laterEnds.map((other) => together(end, other)));
  });
}

function suggestionsOf({ params, suggested = [] }: RunBlock): Setting[] {
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(params[name]);
  return suggested.map((all) => ({ params: Object.fromEntries(Object.entries(all).filter(differs)) }));
}

/** Each control by itself over its range, the corners of every two, and what the lesson suggests. */
export function offeredSettings(
  run: RunBlock,
  controls: Record<string, Control>,
  machine: Machine,
): Setting[] {
  const ranges: Setting[][] = Object.entries(controls)
    .filter(([name]) => run.adjust.includes(name))
    .map(([name, control]) =>
      valuesOf(control, run.params[name], machine).map((value) => ({ params: { [name]: value } })),
    );
  if (run.picksChanges) ranges.push(changeSettings(run, machine));
  return distinct([...suggestionsOf(run), ...ranges.flat(), ...cornersOf(ranges)]);
}
