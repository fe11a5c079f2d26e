// What a learner has yet to run, before a block can have figures that belong together.
import { unique } from '../basics/lists';
import type { MachineChoice } from '../run/choose-machine';
import type { MachineInfo } from '../run/target';
import { citedRuns } from './basis';
import type { Block, RunBlock } from './lesson';
import type { Citing } from './prose';
import { hasOwnSettings } from './step-run';
import { destinationOf, followsChoice, runBlock, shownRun, type LessonView } from './view';

export interface MissingRun extends MachineChoice {
  block: RunBlock;
}

function hasBeenMade(view: LessonView, { block, target }: MissingRun): boolean {
  const isBrowsers = view.catalogue.experiment(block.experiment).browser;
  const history = view.work.runs[block.id]?.history ?? [];
  return history.some((run) => run.good && hasOwnSettings(run) && (isBrowsers || run.machine === target.id));
}

/** A guess is about the machine that its run will go to. For any other block, one that the learner has used will do. */
function machinesFor(view: LessonView, block: Block, cited: RunBlock[]): MachineInfo[] {
  const guessed = block.kind === 'predict' ? runBlock(view, block.fact.of) : undefined;
  if (guessed && followsChoice(view, guessed)) return [destinationOf(view, guessed, view.selected).target];
  const ids = [
    view.selected.id,
    ...cited.flatMap(({ id }) => shownRun(view, id)?.machine ?? []),
    ...cited.map(({ fallback }) => fallback),
  ];
  return unique(ids).flatMap((id) => view.catalogue.machine(id) ?? []);
}

/** The runs that would do, on the chosen machine if it can make them, each with the lesson's own settings. It is empty if no run would help. */
export function missingRuns(view: LessonView, block: Block & Citing): MissingRun[] {
  const assumed = block.assumes?.map(({ of }) => of) ?? [];
  const cited = citedRuns(view, block)
    .filter(({ id }) => assumed.includes(id) || shownRun(view, id))
    .reverse();
  const [missing = []] = machinesFor(view, block, cited)
    .map((machine) => cited.map((run) => ({ block: run, ...destinationOf(view, run, machine) })))
    .filter((runs) => block.kind === 'predict' || runs.every(({ obstacle }) => !obstacle))
    .map((runs) => runs.filter((run) => !hasBeenMade(view, run)))
    .filter((runs) => runs.length > 0);
  return missing;
}
