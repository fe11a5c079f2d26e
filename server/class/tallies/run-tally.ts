import type { ClassRun, StepTally } from '../../../labs/api/class';
import { escapeHtml } from '../../../labs/basics/html';
import { isGoodStatus } from '../../../labs/lesson/done';
import { blocksOf, type Lesson, type RunBlock } from '../../../labs/lesson/lesson';
import { describeSource, HERE } from '../../../labs/result/describe';
import type { Runs } from '../../runs/runs';
import type { MemberWork } from './member-work';

type RunStates = Pick<Runs, 'isActive' | 'status'>;

/** Each member holds the run by an id of their own, and may have cancelled it for themselves alone. */
function latestClassRun(block: RunBlock, members: MemberWork[], runs: RunStates): ClassRun | undefined {
  const held = members.flatMap(({ learner, runs: own }) => {
    const run = own.get(block.id)?.findLast(({ forClass }) => forClass);
    return run ? { learner, run } : [];
  });
  const holder =
    held.find(({ run }) => runs.isActive(run.id)) ??
    held.find(({ run }) => run.status !== 'cancelled') ??
    held[0];
  if (!holder) return undefined;

  const { learner, run } = holder;
  const { state, paused, result } = runs.status(learner, run.id);
  if (!result) return { state, paused };
  return {
    state,
    status: result.status,
    counts: isGoodStatus(result.status, block),
    source: describeSource(result, HERE.inClass),
    reason: result.status === 'ok' ? undefined : (result.reason ?? result.summary),
  };
}

/** A student is not shown a run for the class until they have guessed, so until then it is not done for them. */
export function runTally(
  block: RunBlock,
  lesson: Lesson,
  { instructor, students }: { instructor: MemberWork; students: MemberWork[] },
  runs: RunStates,
): StepTally {
  const guessesAboutIt = blocksOf(lesson.blocks, 'predict').filter(({ fact }) => fact.of === block.id);
  const goodRuns = (work: MemberWork) => work.runs.get(block.id)?.filter(({ good }) => good) ?? [];
  const owesGuess = (work: MemberWork) => guessesAboutIt.some(({ id }) => !work.guesses.has(id));

  const served = students.filter((work) => goodRuns(work).length > 0);
  const yetToGuess = served.filter(
    (work) => owesGuess(work) && goodRuns(work).every(({ forClass }) => forClass),
  );
  return {
    id: block.id,
    kind: 'run',
    prompt: escapeHtml(block.title),
    done: served.length - yetToGuess.length,
    yetToGuess: yetToGuess.length,
    shareable: !block.optional && !block.picksChanges,
    classRun: latestClassRun(block, [instructor, ...students], runs),
  };
}
