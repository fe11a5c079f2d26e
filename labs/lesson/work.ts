// What one learner has done in one lesson.
import type { Quantity } from '../basics/units';
import { machineFact } from '../machine/facts';
import type { Machine } from '../machine/schema';
import type { Result } from '../result/result';
import type { FactRef, Html } from './prose';

/** What a learner answers, such as a choice's index or what they typed. The kind of question gives it its meaning. */
export type Response = number | string;

/** `shown` means that the learner asked for the answer. */
export type Verdict = 'right' | 'wrong' | 'shown';

export interface Attempt {
  /** Absent when the learner asked for the answer. */
  response?: Response;
  verdict: Verdict;
  reply: Html;
  /** Given once the question is over. */
  solution?: Response | Quantity;
  /** For an answer of several cells, the indexes of those that are wrong. */
  wrongCells?: number[];
}

export interface RunWork {
  /** The latest finished run. */
  latest?: Result;
  /** A released name in the JSON. Code reads it through `lastGoodResult`. */
  sound?: Result;
  /** The id of a run that is under way. */
  active?: string;
}

export interface Work {
  guesses: Record<string, number>;
  runs: Record<string, RunWork>;
  attempts: Record<string, Attempt[]>;
  hints: Record<string, Html[]>;
  /** What the learner is making in answer to a question, such as a shader or a machine. */
  drafts: Record<string, string>;
}

/** A run's latest result that the lesson has text for. The prose keeps to it, so that a later mishap takes nothing away. */
export function lastGoodResult(work: Work, run: string): Result | undefined {
  return work.runs[run]?.sound;
}

/** The value of a cited fact, if the learner's machine or runs have given it. */
export function lookUp({ of, name }: FactRef, work: Work, machine: Machine): Quantity | string | undefined {
  return of === 'machine' ? machineFact(machine, name) : lastGoodResult(work, of)?.facts[name];
}
