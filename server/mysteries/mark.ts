import { unknownName } from '../../labs/basics/errors';
import type { Attempt } from '../../labs/lesson/work';
import { Topology } from '../../labs/machine/topology';
import { HIDDEN_FAULTS } from './hidden-faults';
import { mystery } from './mystery';

/** What the learner thinks is wrong, and where. */
export interface MysteryAnswer {
  cause: string;
  part: string;
}

function replyToWrong(given: MysteryAnswer, right: MysteryAnswer): string {
  if (given.part === right.part)
    return 'That part is at fault, but not in that way. Which of its figures are normal?';
  if (given.cause === right.cause) return 'That is the kind of fault, but it is somewhere else.';
  return 'The evidence does not show that. Check each GPU by itself first, and then the pairs.';
}

/** With no answer, the learner has given up. Replies are plain text. */
export function markMystery(seed: number, given?: MysteryAnswer): Attempt {
  const { healthy, name, kind, part } = mystery(seed);
  const topology = new Topology(healthy);
  const explanation = `${kind.cause}, at ${topology.part(part).name}. ${kind.evidence}`;
  const solution = `${name} ${part}`;
  if (!given) return { verdict: 'shown', reply: explanation, solution };

  const causes = Object.keys(HIDDEN_FAULTS);
  if (!causes.includes(given.cause)) throw unknownName('cause', given.cause, causes);
  const parts = topology.parts.map(({ id }) => id);
  if (!parts.includes(given.part)) throw unknownName('part', given.part, parts);

  const response = `${given.cause} ${given.part}`;
  if (response === solution) return { response, verdict: 'right', reply: explanation, solution };
  return { response, verdict: 'wrong', reply: replyToWrong(given, { cause: name, part }) };
}
