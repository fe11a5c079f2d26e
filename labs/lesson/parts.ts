// Parts of a lesson that can stand without the rest.
import { isStep, type Block, type Lesson } from './lesson';
import type { Work } from './work';

/** The ids of the runs that a block cites, branches on or guesses at. */
function runsNeededBy(block: Block): string[] {
  if (block.kind === 'heading' || block.kind === 'run') return [];
  const { cites = [] } = block;
  if (block.kind === 'predict') return [...cites, block.fact.of];
  if (block.kind !== 'when' || !block.test) return cites;
  return [...cites, 'run' in block.test ? block.test.run : block.test.fact.of];
}

/** These blocks of the lesson, and the runs that they cannot do without, in the lesson's order. */
export function withRunsNeeded(blocks: Block[], lesson: Lesson): Block[] {
  const needed = new Set(blocks.flatMap(runsNeededBy));
  return lesson.blocks.filter(
    (block) => blocks.includes(block) || (block.kind === 'run' && needed.has(block.id)),
  );
}

/** A lesson with only its first blocks, and so without its closing. */
export function firstBlocks(lesson: Lesson, count: number): Lesson {
  const blocks = withRunsNeeded(lesson.blocks.slice(0, count), lesson);
  return { ...lesson, blocks, keyPoints: '', readNext: '', closing: undefined };
}

/** The work on those steps that the lesson has. */
export function workWithin({ blocks }: Lesson, work: Work): Work {
  const steps = new Set(blocks.filter(isStep).map(({ id }) => id));
  const runSteps = new Set(blocks.flatMap((block) => (block.kind === 'run' ? block.id : [])));
  function only<Value>(ids: Set<string>, byStep: Record<string, Value>): Record<string, Value> {
    // The earlier points of a curve are filed under its id, a dot and a number.
    return Object.fromEntries(Object.entries(byStep).filter(([step]) => ids.has(step.replace(/\..*/, ''))));
  }
  return {
    guesses: only(steps, work.guesses),
    runs: only(runSteps, work.runs),
    attempts: only(steps, work.attempts),
    asked: only(steps, work.asked),
    comparedWith: only(steps, work.comparedWith),
    hints: only(steps, work.hints),
    drafts: only(steps, work.drafts),
    starters: only(steps, work.starters),
    standings: work.standings && only(steps, work.standings),
  };
}
