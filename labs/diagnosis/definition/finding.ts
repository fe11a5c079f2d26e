// What each file in ../findings declares: the advice for a code, and the rules that raise it.
import type { Topology } from '../../machine/topology';
import type { FindingCode } from '../../result/finding-codes';
import type { Finding } from '../../result/result';
import type { CheckupEvidence, EndedRun, FinishedRun, PasteEvidence } from './evidence';

export interface Advice {
  title: string;
  /** The likeliest comes first. */
  causes: string[];
  /** What to check next. */
  next: string;
  remedy: string;
  /** What the remedy costs. */
  cost: string;
  /** The id of the lesson that teaches it. */
  lesson: string;
}

export type FindingOf<Code extends FindingCode> = Finding & { code: Code };

/** Where its evidence says more, a rule may replace parts of the code's usual advice. */
export type AdvisedFinding<Code extends FindingCode = FindingCode> = FindingOf<Code> & Partial<Advice>;

/** There is one rule for each kind of evidence, and a file gives only those that it needs. */
export interface FindingDefinition<Code extends FindingCode = FindingCode> {
  advice: Record<Code, Advice>;
  /** Judges every run, however it ended. */
  inAnyRun?(run: EndedRun): FindingOf<NoInfer<Code>>[];
  /** Judges a run of a CUDA experiment that reached its end, and so has facts and an outcome. */
  inFinishedRun?(run: FinishedRun): FindingOf<NoInfer<Code>>[];
  /** Judges the results of a checkup together. */
  inCheckup?(checkup: CheckupEvidence): AdvisedFinding<NoInfer<Code>>[];
  /** Judges the machine's description, as part of a checkup. */
  inMachine?(topology: Topology): AdvisedFinding<NoInfer<Code>>[];
  /** Judges the output of other tools. The lab did not check their figures, so these rules claim less. */
  inPaste?(paste: PasteEvidence): AdvisedFinding<NoInfer<Code>>[];
  /** A checkup repeats the findings of its runs, unless this says to leave out those with this file's codes. */
  dropRunFindings?(checkup: CheckupEvidence): boolean;
}

/** The keys of `advice` are the only codes that the rules can raise. */
export function defineFinding<Code extends FindingCode>(
  definition: FindingDefinition<Code>,
): FindingDefinition<Code> {
  return definition;
}
