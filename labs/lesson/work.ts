// What one learner has done in one lesson.
import { KiB, type Quantity } from '../basics/units';
import type { Focus, MarkedTest } from '../marking/verdicts';
import type { Result } from '../result/result';
import type { PredictBlock, QuestionBlock } from './lesson';
import type { Html } from './prose';
import type { CitedMachine, StepRun } from './step-run';

/** What a learner answers, such as a choice or what they typed. The kind of question gives it its meaning. */
export type Response = number | string;

/**
 * `shown` means that the learner asked for the answer. `withheld` is never stored: it is what a student is told of an
 * answer in an assignment while its feedback is withheld, and of one that they replaced in that time.
 */
export type Verdict = 'right' | 'wrong' | 'shown' | 'withheld';

export interface Attempt {
  /** Absent when the learner asked for the answer. */
  response?: Response;
  verdict: Verdict;
  reply: Html;
  /** Given once the question is over. */
  solution?: Response | Quantity;
  /** For an answer of several cells, the indexes of those that are wrong. */
  wrongCells?: number[];
  /** The response and the solution in words, as they read when the attempt was marked. */
  responseText?: string;
  solutionText?: string;
  /** For a choice, the ids of the response and the solution. Their places in the list may since have changed. */
  choiceIds?: { response?: string; solution?: string };
  /** For a choice that database version 2 stored, its place in the list of that time. */
  releasedIndex?: number;
  /** The code that was marked. */
  code?: string;
  /** The author's own program, given once the question is over. */
  solutionCode?: string;
  /** For a program: what was found wrong in it, with the figures, and the tests that it was put to. */
  finding?: string;
  tests?: MarkedTest[];
  /** The run of the test that it failed, or else of the first, and what to look at there. */
  evidence?: { run: string; focus?: Focus };
  /** In a paper: when it was sent, what its arguments were drawn from, and the draft if that is not `code`. */
  at?: string;
  seed?: number;
  draft?: string;
}

/** The run that a guess is about, which has yet to be made. */
export type GuessedRun = Pick<Result, 'machine' | 'machineName' | 'changes' | 'params'>;

/** A guess or a question as the learner saw it. It is stored with the guess or the attempt, and never changes. */
export interface Asked<Block = PredictBlock | QuestionBlock> {
  block: Block;
  /** The id of the run that it cited, for each run step. */
  runs: Record<string, string>;
  machine?: CitedMachine;
  about?: GuessedRun;
  /** It was stored before the lab kept all this, and holds only what could be told afterwards. */
  recovered?: boolean;
  /** It is recovered, and of a built-in lesson, so its wording is known all the same. */
  asReleased?: boolean;
}

export interface RunWork {
  /** The latest finished run. */
  latest?: Result;
  /** The result of `current`. It is a released name in the JSON. */
  sound?: Result;
  /** The id of the run that the lesson's text keeps to, so that a later mishap takes nothing away. */
  current?: string;
  /** Every finished run, oldest first. */
  history: StepRun[];
  /** The id of a run that is under way. */
  active?: string;
}

/** Where a student stands with one question of an assignment. */
export interface Standing {
  /** What the question is worth. */
  points: number;
  triesLeft: number;
  /** It takes no more answers, and the lesson goes on. */
  closed: boolean;
  /** Whether "Show the answer" would. */
  mayReveal: boolean;
  /** Whether the question may be closed as it stands, to go on. That is offered while its answer is withheld. */
  mayHandIn: boolean;
  /** Absent while feedback is withheld, and before the first answer. */
  mark?: { points: number; late: boolean; changed: boolean; comment?: string };
}

export const MAX_DRAFT_BYTES = 64 * KiB;

export interface Work {
  guesses: Record<string, number>;
  runs: Record<string, RunWork>;
  attempts: Record<string, Attempt[]>;
  /** For each guess, and for the latest attempt at each question. */
  asked: Record<string, Asked>;
  /** For each guess, the id of the run that it is set beside, once there is one. */
  comparedWith: Record<string, string>;
  hints: Record<string, Html[]>;
  /** What the learner is making in answer to a question, such as a shader or a machine. */
  drafts: Record<string, string>;
  /** Of the program exercises as far as the first that is open. A later starter may hold an earlier solution. */
  starters: Record<string, string>;
  /** For each question, if the lesson is a paper of an assignment. */
  standings?: Record<string, Standing>;
}

export const noWork = (): Work => ({
  guesses: {},
  runs: {},
  attempts: {},
  asked: {},
  comparedWith: {},
  hints: {},
  drafts: {},
  starters: {},
});

export function findRun(work: Work, step: string, id?: string): StepRun | undefined {
  return work.runs[step]?.history.find((run) => run.id === id);
}

/** A step as the learner last saw it, if they have guessed or answered. An edit may have given its id to another kind. */
export function askedOf<Block extends PredictBlock | QuestionBlock>(block: Block, work: Work) {
  const asked = work.asked[block.id];
  return asked?.block.kind === block.kind ? (asked as Asked<Block>) : undefined;
}

/** Whether the lesson's author has changed a step since the learner saw it. */
export const isEditedSince = (asked: Asked, block: PredictBlock | QuestionBlock) =>
  JSON.stringify(asked.block) !== JSON.stringify(block);
