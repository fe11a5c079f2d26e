// Gives each kind of evidence to every rule that judges it.
import type { Machine } from '../machine/schema';
import { Topology } from '../machine/topology';
import type { Finding, Result } from '../result/result';
import { withAdvice, type Diagnosis } from './advice';
import type { CheckupEvidence, EndedRun, FinishedRun, PasteEvidence } from './definition/evidence';
import type { AdvisedFinding } from './definition/finding';
import { FINDINGS } from './findings';

export function findingsOfAnyRun(run: EndedRun): Finding[] {
  return FINDINGS.flatMap<Finding>((definition) => definition.inAnyRun?.(run) ?? []);
}

export function findingsOfFinishedRun(run: FinishedRun): Finding[] {
  return FINDINGS.flatMap<Finding>((definition) => definition.inFinishedRun?.(run) ?? []);
}

export function diagnoseCheckup(machine: Machine, results: Result[]): Diagnosis[] {
  const topology = new Topology({ ...machine, faults: [], changes: undefined });
  const checkup = { topology, results };
  return withAdvice([
    ...FINDINGS.flatMap<AdvisedFinding>((definition) => definition.inCheckup?.(checkup) ?? []),
    ...runFindingsToRepeat(checkup),
    ...FINDINGS.flatMap<AdvisedFinding>((definition) => definition.inMachine?.(topology) ?? []),
  ]);
}

export function diagnosePaste(paste: PasteEvidence): Diagnosis[] {
  return withAdvice(FINDINGS.flatMap<AdvisedFinding>((definition) => definition.inPaste?.(paste) ?? []));
}

/** Of the findings of a checkup's runs, this keeps the first that has each code for the same parts. */
function runFindingsToRepeat(checkup: CheckupEvidence): Finding[] {
  const dropping = FINDINGS.filter((definition) => definition.dropRunFindings?.(checkup));
  const droppedCodes = dropping.flatMap(({ advice }) => Object.keys(advice));

  const kept = new Map<string, Finding>();
  for (const finding of checkup.results.flatMap(({ findings }) => findings)) {
    const key = `${finding.code} ${finding.parts?.join()}`;
    if (!droppedCodes.includes(finding.code) && !kept.has(key)) kept.set(key, finding);
  }
  return [...kept.values()];
}
