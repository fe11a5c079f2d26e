import type { Topology } from '../machine/topology';
import type { Finding, Result } from '../result/result';
import type { Advice } from './advice';

/** All that a rule may know. The machine in it has had its faults taken out, so no rule can read the answer. */
export interface Evidence {
  topology: Topology;
  results: Result[];
}

export type Rule = (evidence: Evidence) => (Finding & Partial<Advice>)[];

export const resultsOf = ({ results }: Evidence, experiment: string) =>
  results.filter((result) => result.experiment === experiment);
