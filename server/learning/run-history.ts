// What a learner's stored runs mean for a lesson: which the text keeps to, and which a guess is set beside.
import { changedSettings } from '../../labs/lesson/changed-settings';
import { isGoodStatus } from '../../labs/lesson/done';
import type { PredictBlock, RunBlock } from '../../labs/lesson/lesson';
import { hasOwnSettings, type Digest, type StepRun } from '../../labs/lesson/step-run';
import type { Asked, GuessedRun } from '../../labs/lesson/work';
import { withChanges } from '../../labs/machine/changes';
import { MAX_GPUS } from '../../labs/machine/schema';
import { paramsKey } from '../../labs/run/recording';
import type { Library } from '../content/library';
import type { StoredRun } from '../store/run-store';

/** A result that does not describe its machine goes by the library's. Failing that, no GPU is taken to be missing. */
function gpuCountOf({ machine: id, changes, machineFacts }: Digest, library: Library): number {
  const counted = machineFacts?.gpuCount;
  if (typeof counted === 'object') return counted.value;
  const machine = library.machines.get(id)?.machine;
  if (!machine) return MAX_GPUS;
  const stillOffered = changes?.filter((change) => machine.changes?.[change]);
  return withChanges(machine, stillOffered).gpus.length;
}

/** `block` is absent for a step that the lesson no longer has. */
export function stepRuns(stored: StoredRun[], block: RunBlock | undefined, library: Library): StepRun[] {
  return stored.map(({ id, digest, forClass }, index) => ({
    ...digest,
    id,
    number: index + 1,
    good: isGoodStatus(digest.status, block),
    changed: block ? changedSettings(block, digest, gpuCountOf(digest, library)) : [],
    ...(forClass && { forClass }),
  }));
}

const requestOf = ({ machine, changes = [], params }: GuessedRun) =>
  JSON.stringify([machine, changes.toSorted(), paramsKey(params)]);

/** The first run that is the one which was guessed at, and that gave the figure. */
export function comparedRun({ block, about }: Asked<PredictBlock>, runs: StepRun[]): StepRun | undefined {
  const isGuessedRun = (run: StepRun) => (about ? requestOf(run) === requestOf(about) : hasOwnSettings(run));
  return runs.find((run) => isGuessedRun(run) && Object.hasOwn(run.facts, block.fact.name));
}

/** The latest good run, but that one for the class does not replace a run which the learner's own work rests on. */
export function currentRun(history: StepRun[], restedOn: ReadonlySet<string>): StepRun | undefined {
  let current: StepRun | undefined;
  for (const run of history.filter(({ good }) => good)) {
    if (!(run.forClass && current && restedOn.has(current.id))) current = run;
  }
  return current;
}
