// As much of one member's work in a lesson as the tallies need. It holds no result and no code, so it can be kept.
import type { Basis } from '../../../labs/lesson/conditions';
import { blocksOf, type Lesson, type PredictBlock } from '../../../labs/lesson/lesson';
import type { StepRun } from '../../../labs/lesson/step-run';
import { isEditedSince, type Asked, type Attempt } from '../../../labs/lesson/work';
import { comparedRun } from '../../learning/run-history';
import type { WorkReader } from '../../learning/work-reader';
import type { LessonKey, WorkStore } from '../../store/work-store';

export type Try = Pick<Attempt, 'verdict' | 'reply' | 'response' | 'responseText'>;

export interface Guess {
  value: number;
  /** The id of the machine that it was about, where that is known. */
  machine?: string;
  /** The run that it is set beside. */
  result?: StepRun;
}

/** Each map is by step id, and each list is oldest first. */
export interface MemberWork {
  learner: string;
  guesses: Map<string, Guess>;
  tries: Map<string, Try[]>;
  runs: Map<string, StepRun[]>;
  /** What the figures came from, in each guess and question that they were asked as it now reads. */
  bases: Map<string, Basis>;
}

function basisOf({ runs: cited, machine }: Asked, runs: MemberWork['runs']): Basis {
  const found = Object.entries(cited).flatMap(([step, id]): [string, StepRun][] => {
    const run = runs.get(step)?.find((candidate) => candidate.id === id);
    return run ? [[step, run]] : [];
  });
  return { runs: Object.fromEntries(found), machine };
}

export function readMemberWork(
  workReader: WorkReader,
  store: WorkStore,
  learner: string,
  lesson: Lesson,
): MemberWork {
  const key: LessonKey = [learner, lesson.id];
  const runs = workReader.runsByStep(learner, lesson);
  const askedAt = new Map(store.asked(key).map(({ step, asked }) => [step, asked]));

  const guesses = new Map<string, Guess>();
  for (const { step, value } of store.guesses(key)) {
    const asked = askedAt.get(step);
    const guessed = asked?.block.kind === 'predict' ? (asked as Asked<PredictBlock>) : undefined;
    const result = guessed && comparedRun(guessed, runs.get(guessed.block.fact.of) ?? []);
    guesses.set(step, { value, machine: guessed?.about?.machine, result });
  }

  const tries = new Map<string, Try[]>();
  for (const { step, attempt } of store.attempts(key)) {
    const { verdict, reply, response, responseText } = attempt;
    tries.set(step, [...(tries.get(step) ?? []), { verdict, reply, response, responseText }]);
  }

  const bases = new Map<string, Basis>();
  for (const block of [...blocksOf(lesson.blocks, 'predict'), ...blocksOf(lesson.blocks, 'question')]) {
    const asked = askedAt.get(block.id);
    if (asked && !isEditedSince(asked, block)) bases.set(block.id, basisOf(asked, runs));
  }
  return { learner, guesses, tries, runs, bases };
}
