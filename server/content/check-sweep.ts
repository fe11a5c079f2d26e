// Tries one lesson on many machines and with the settings that it offers, and says where its text does not hold.
import { unique } from '../../labs/basics/lists';
import { formatBytes } from '../../labs/basics/units';
import { blocksOf, type QuestionBlock } from '../../labs/lesson/lesson';
import { runBlock, shownRun } from '../../labs/lesson/view';
import { DEFAULT_MACHINE, type KnownMachine } from '../../labs/run/target';
import type { Simulations } from './check-simulations';
import { passes, stepsThatCannotBeDone, targetsOf } from './check-steps';
import { flawsOfText, hasItsRuns, whereIs, type Flaw } from './check-text';
import { Trials, type Trial } from './check-trials';
import type { CompiledLesson } from './compile-lesson';

export interface Sweep {
  machines: ReadonlyMap<string, KnownMachine>;
  /** The machines to try, each as the learner's choice. */
  chosen: KnownMachine[];
  /** Whether to try only the lesson's own settings. */
  ownSettingsOnly: boolean;
}

export interface Swept {
  problems: string[];
  /** What may be wrong, though the sweep cannot be sure of it. */
  doubts: string[];
}

/** How many of the cases that show a flaw are named. */
const CASES_NAMED = 3;

/** Such as "on teaching-rig with size=4KiB". */
function caseOf({ view }: Trial, step?: string): string {
  const run = step ? shownRun(view, step) : undefined;
  const block = step ? runBlock(view, step) : undefined;
  if (!run || !block) return `on ${view.selected.id}`;

  const { controls } = view.catalogue.experiment(block.experiment);
  const settings = run.changed.map((name) => {
    const value = name === 'changes' ? run.changes : run.params[name];
    const text = controls[name]?.kind === 'size' ? formatBytes(Number(value)) : String(value);
    return `${name}=${text.replace(/\s/, '')}`;
  });
  return `on ${run.machine} with ${settings.join(' ') || "the lesson's own settings"}`;
}

/** One line for each flaw, however many cases show it. */
function linesOf(found: { flaw: Flaw; trial: Trial }[]): string[] {
  const casesByFlaw = new Map<string, string[]>();
  for (const { flaw, trial } of found) {
    const line = `${flaw.where}: ${flaw.what}`;
    casesByFlaw.set(line, [...(casesByFlaw.get(line) ?? []), caseOf(trial, flaw.step)]);
  }
  return [...casesByFlaw].map(([line, all]) => {
    const cases = unique(all);
    const unnamed = cases.length - CASES_NAMED;
    return `${line}: ${cases.slice(0, CASES_NAMED).join('; ')}${unnamed > 0 ? `; and ${unnamed} more` : ''}`;
  });
}

async function passingTrials(compiled: CompiledLesson, target: QuestionBlock, trials: Trial[]) {
  const verdicts = await Promise.all(trials.map((trial) => passes(compiled, target, trial)));
  return trials.filter((_, index) => verdicts[index]);
}

async function checkTargets(compiled: CompiledLesson, starts: Trial[], reruns?: Trial[]): Promise<Swept> {
  const swept: Swept = { problems: [], doubts: [] };
  for (const { block, step } of targetsOf(compiled)) {
    if (!starts.some(({ view }) => hasItsRuns(view, block))) continue;
    const where = whereIs(compiled, block);
    const flaw = { where, what: `the target "${block.id}" is passed with nothing changed`, step };
    const passedAtOnce = await passingTrials(compiled, block, starts);
    swept.problems.push(...linesOf(passedAtOnce.map((trial) => ({ flaw, trial }))));
    if (!reruns || passedAtOnce.length > 0) continue;
    if ((await passingTrials(compiled, block, reruns)).length === 0)
      swept.doubts.push(`${where}: no setting that was tried passes the target "${block.id}"`);
  }
  return swept;
}

export async function sweepLesson(compiled: CompiledLesson, sweep: Sweep, simulations: Simulations) {
  const { machines, chosen, ownSettingsOnly } = sweep;
  const trials = new Trials(compiled.lesson, machines, simulations);
  const starts = await Promise.all(chosen.map((machine) => trials.withOwnSettings(machine)));
  const reruns = ownSettingsOnly
    ? undefined
    : (await Promise.all(starts.map((start) => trials.withOfferedSettings(start)))).flat();

  const flaws = [...starts, ...(reruns ?? [])].flatMap((trial) =>
    flawsOfText(compiled, trial).map((flaw) => ({ flaw, trial })),
  );
  const fallbacks = [DEFAULT_MACHINE, ...blocksOf(compiled.lesson.blocks, 'run').map((run) => run.fallback)];
  const onFallbacks = starts.filter(({ view }) => fallbacks.includes(view.selected.id));
  const stuck = stepsThatCannotBeDone(compiled, onFallbacks).map(({ where, what }) => `${where}: ${what}`);
  const { problems, doubts } = await checkTargets(compiled, starts, reruns);
  return { problems: [...linesOf(flaws), ...stuck, ...problems], doubts };
}
