// What one learner has done in one lesson.
import type { Quantity } from '../basics/units';
import { machineFact } from '../machine/facts';
import type { Machine } from '../machine/schema';
import type { Result } from '../result/result';
import type { FactRef, Html, PredictBlock, Step } from './lesson';

/** A choice's index, what was typed, a link's id, or a matrix's cells joined by commas. */
export type Response = number | string;

export interface Attempt {
  /** Absent when the learner asked for the answer. */
  response?: Response;
  verdict: 'right' | 'wrong' | 'shown';
  reply: Html;
  /** Given once the question is over. */
  solution?: Response | Quantity;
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
  /** A shader or a machine that is being worked on. */
  drafts: Record<string, string>;
}

/** A run's latest result that the lesson has text for. The prose keeps to it, so that a later mishap takes nothing away. */
export function lastGoodResult(work: Work, run: string): Result | undefined {
  return work.runs[run]?.sound;
}

export function isDone(action: Step, work: Work): boolean {
  if (action.kind === 'predict') return Object.hasOwn(work.guesses, action.id);
  if (action.kind === 'run') return lastGoodResult(work, action.id) !== undefined;
  return work.attempts[action.id]?.some(({ verdict }) => verdict !== 'wrong') ?? false;
}

export function lookUp({ of, name }: FactRef, work: Work, machine: Machine): Quantity | string | undefined {
  return of === 'machine' ? machineFact(machine, name) : lastGoodResult(work, of)?.facts[name];
}

/** A curve is kept as one guess for each of its points. The last has the block's own id. */
export const pointIds = ({ id, counts = [0] }: PredictBlock) =>
  counts.map((count, index) => (index < counts.length - 1 ? `${id}.${count}` : id));

export function guessedCurve(block: PredictBlock, work: Work) {
  if (!isDone(block, work)) return undefined;
  const ids = pointIds(block);
  return block.counts?.map((devices, index) => ({ devices, speedup: work.guesses[ids[index] ?? ''] ?? 1 }));
}
