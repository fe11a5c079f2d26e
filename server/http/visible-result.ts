import { closesQuestion } from '../../labs/lesson/done';
import type { Result } from '../../labs/result/result';
import { mysteryId } from '../../labs/run/mystery-id';
import { mystery } from '../mysteries/mystery';
import type { Services } from './services';

/**
 * A result as this learner may see it. Findings name a mystery's fault, so they are withheld until the learner has
 * solved it or been shown the answer. What the probe measured is the evidence, and stays.
 */
export function visibleResult({ machines, stores }: Services, learner: string, result: Result): Result {
  const seed = machines.mysterySeed(result.machine);
  if (seed === undefined) return result;
  const solved = stores.work.verdicts([learner, mysteryId(seed)]).some(closesQuestion);
  return {
    ...result,
    description: result.description ?? mystery(seed).healthy,
    findings: solved ? result.findings : [],
  };
}
