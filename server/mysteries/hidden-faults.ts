import { at } from '../../labs/basics/lists';
import type { Machine } from '../../labs/machine/schema';
import type { FindingCode } from '../../labs/result/finding-codes';
import type { Picker } from './picker';

interface HiddenFault {
  /** As the learner sees it among the choices. */
  cause: string;
  /** The finding that names it. */
  code: FindingCode;
  on: 'gpu' | 'switch';
  complaint: string;
  evidence: string;
  plant(machine: Machine, part: string, pick: Picker): void;
}

const SLOW = 'Jobs on this machine take longer than on its twin, though every answer is right.';
const WRONG = 'Jobs on this machine sometimes give wrong answers, or never finish.';
const linkOf = ({ gpus }: Machine, part: string) =>
  at(gpus, Number(part.slice('gpu'.length))).link ?? { generation: 1, width: 1 };

/** The keys are stored with learners' verdicts, and their order decides what a seed gives. */
export const HIDDEN_FAULTS: Record<string, HiddenFault> = {
  'lost-lanes': {
    cause: 'A link has lost some of its lanes',
    code: 'narrow-link',
    on: 'gpu',
    complaint: SLOW,
    evidence:
      'Under load its link has fewer than sixteen lanes, and its copies are slower by just that factor.',
    plant(machine, part, pick) {
      linkOf(machine, part).width = pick([2, 4, 8]);
    },
  },
  'old-generation': {
    cause: 'A link is stuck at an older generation',
    code: 'slow-link',
    on: 'gpu',
    complaint: SLOW,
    evidence: "It has all of its lanes, but even under load they run slower than its neighbours'.",
    plant(machine, part, pick) {
      linkOf(machine, part).generation -= pick([1, 2]);
    },
  },
  resending: {
    cause: 'A link looks right, but keeps resending packets',
    code: 'below-expected',
    on: 'gpu',
    complaint: SLOW,
    evidence: 'Its link reads as it should, and still its copies reach a small share of the ceiling.',
    plant: (machine, part, pick) => machine.faults.push({ effect: 'slow', at: part, rate: pick([2, 3, 5]) }),
  },
  'stuck-clock': {
    cause: "A GPU's clock is being held down",
    code: 'clock-throttled',
    on: 'gpu',
    complaint: SLOW,
    evidence: 'Its copies are fine. Its arithmetic is slow, and the sensors show a low clock.',
    plant: (machine, part, pick) =>
      machine.faults.push({
        effect: 'clock-cap',
        at: part,
        clock: pick([345, 480, 600]),
        reason: pick(['heat', 'power-brake']),
      }),
  },
  squatter: {
    cause: 'Another program is using a GPU',
    code: 'gpu-busy',
    on: 'gpu',
    complaint: SLOW,
    evidence:
      'Its link and its clock are fine, but it computes slowly, and another process has a context on it.',
    plant: (machine, part, pick) =>
      machine.faults.push({ effect: 'busy', at: part, share: pick([0.5, 0.7]) }),
  },
  'flipped-bits': {
    cause: 'One GPU spoils whatever goes in or out',
    code: 'corrupt-transfer',
    on: 'gpu',
    complaint: WRONG,
    evidence:
      'Even its copies to and from the host arrive with a flipped bit, so peer access is not to blame.',
    plant: (machine, part) => machine.faults.push({ effect: 'flip-bit', at: part }),
  },
  'bad-switch': {
    cause: 'A switch spoils peer traffic',
    code: 'corrupt-transfer',
    on: 'switch',
    complaint: WRONG,
    evidence:
      'Each GPU is fine by itself and through the host. Only traffic that turns round in this switch arrives wrong.',
    plant(machine, part, pick) {
      const effect = pick(['drop', 'zero', 'nan', 'stale', 'shift'] as const);
      machine.faults.push({
        effect,
        at: part,
        traffic: 'peer',
        path: pick([undefined, 'engine', 'kernel']),
        operation: pick([undefined, 'read', 'write']),
      });
    },
  },
  'stalling-switch': {
    cause: 'A switch swallows peer traffic, which never finishes',
    code: 'hang',
    on: 'switch',
    complaint: WRONG,
    evidence: 'Each GPU is fine by itself. Only the pairs whose traffic turns round in this switch hang.',
    plant: (machine, part) => machine.faults.push({ effect: 'stall', at: part, traffic: 'peer' }),
  },
};
