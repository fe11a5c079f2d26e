// From a seed, a random machine with one hidden fault. Only the server has this code.
import { at, range } from '../../labs/basics/lists';
import type { Machine } from '../../labs/machine/schema';
import { gpuId } from '../../labs/machine/topology';
import { machineSchema } from '../../labs/machine/validation';
import { seededRandom } from '../../labs/simulator/random';

export const MAX_SEED = 999_999;

const CARDS = [
  {
    generation: 3,
    card: {
      name: 'Tesla V100-PCIE-16GB',
      computeCapability: 7,
      multiprocessors: 80,
      memory: '16GiB',
      memoryBandwidth: 898,
      cache: '6MiB',
      clock: 1380,
      doubleRatio: 2,
      powerLimit: 250,
    },
  },
  {
    generation: 4,
    card: {
      name: 'NVIDIA RTX A5000',
      computeCapability: 8.6,
      multiprocessors: 64,
      memory: '24GiB',
      memoryBandwidth: 768,
      cache: '6MiB',
      clock: 1695,
      doubleRatio: 64,
      powerLimit: 230,
    },
  },
  {
    generation: 5,
    card: {
      name: 'NVIDIA H100 PCIe',
      computeCapability: 9,
      multiprocessors: 114,
      memory: '80GiB',
      memoryBandwidth: 2039,
      cache: '50MiB',
      clock: 1755,
      doubleRatio: 2,
      powerLimit: 350,
    },
  },
];

type Pick = <T>(options: readonly T[]) => T;

interface Kind {
  /** As the learner sees it among the choices. */
  cause: string;
  /** The finding that names it. */
  code: string;
  on: 'gpu' | 'switch';
  complaint: string;
  evidence: string;
  plant(machine: Machine, part: string, pick: Pick): unknown;
}

const SLOW = 'Jobs on this machine take longer than on its twin, though every answer is right.';
const WRONG = 'Jobs on this machine sometimes give wrong answers, or never finish.';
const linkOf = ({ gpus }: Machine, part: string) =>
  at(gpus, Number(part.slice('gpu'.length))).link ?? { generation: 1, width: 1 };

export const KINDS: Record<string, Kind> = {
  'lost-lanes': {
    cause: 'A link has lost some of its lanes',
    code: 'narrow-link',
    on: 'gpu',
    complaint: SLOW,
    evidence:
      'Under load its link has fewer than sixteen lanes, and its copies are slower by just that factor.',
    plant: (machine, part, pick) => (linkOf(machine, part).width = pick([2, 4, 8])),
  },
  'old-generation': {
    cause: 'A link is stuck at an older generation',
    code: 'slow-link',
    on: 'gpu',
    complaint: SLOW,
    evidence: "It has all of its lanes, but even under load they run slower than its neighbours'.",
    plant: (machine, part, pick) => (linkOf(machine, part).generation -= pick([1, 2])),
  },
  resending: {
    cause: 'A link looks right, but keeps resending packets',
    code: 'below-expected',
    on: 'gpu',
    complaint: SLOW,
    evidence: 'Its link reads as it should, and still its copies reach a small share of the ceiling.',
    plant: (machine, at, pick) => machine.faults.push({ effect: 'slow', at, rate: pick([2, 3, 5]) }),
  },
  'stuck-clock': {
    cause: "A GPU's clock is being held down",
    code: 'clock-throttled',
    on: 'gpu',
    complaint: SLOW,
    evidence: 'Its copies are fine. Its arithmetic is slow, and the sensors show a low clock.',
    plant: (machine, at, pick) =>
      machine.faults.push({
        effect: 'clock-cap',
        at,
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
    plant: (machine, at, pick) => machine.faults.push({ effect: 'busy', at, share: pick([0.5, 0.7]) }),
  },
  'flipped-bits': {
    cause: 'One GPU spoils whatever goes in or out',
    code: 'corrupt-transfer',
    on: 'gpu',
    complaint: WRONG,
    evidence:
      'Even its copies to and from the host arrive with a flipped bit, so peer access is not to blame.',
    plant: (machine, at) => machine.faults.push({ effect: 'flip-bit', at }),
  },
  'bad-switch': {
    cause: 'A switch spoils peer traffic',
    code: 'corrupt-transfer',
    on: 'switch',
    complaint: WRONG,
    evidence:
      'Each GPU is fine by itself and through the host. Only traffic that turns round in this switch arrives wrong.',
    plant(machine, at, pick) {
      const effect = pick(['drop', 'zero', 'nan', 'stale', 'shift'] as const);
      machine.faults.push({
        effect,
        at,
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
    plant: (machine, at) => machine.faults.push({ effect: 'stall', at, traffic: 'peer' }),
  },
};

function healthyMachine(seed: number, pick: Pick): Machine {
  const { generation, card } = pick(CARDS);
  const link = {
    generation,
    width: 16,
    maxGeneration: generation,
    maxWidth: 16,
    slotGeneration: generation,
    slotWidth: 16,
  };
  const sockets = pick([1, 2]);
  const switches = pick([1, 2, 2]);
  const loners = pick([1, 1, 2]);
  const bridges = range(switches + 1).map((index) => ({ id: `bridge${index}`, node: index % sockets }));
  const parents = [
    ...range(switches).flatMap((index) => range(pick([2, 2, 3])).map(() => `switch${index}`)),
    ...range(loners).map(() => pick(bridges).id),
  ];
  return machineSchema.parse({
    version: 1,
    name: `Mystery machine ${seed}`,
    system: { os: 'linux', iommu: 'off' },
    bridges,
    nodes: range(sockets).map((socket) => ({ socket, cpus: 32, memory: '256GiB', memoryBandwidth: 180 })),
    socketBandwidth: 60,
    switches: range(switches).map((index) => ({ id: `switch${index}`, parent: `bridge${index}`, link })),
    gpus: parents.map((parent) => ({ parent, link, card })),
  });
}

export function mystery(seed: number) {
  const random = seededRandom(Math.imul(seed, 0x2545_f491));
  const pick: Pick = (options) => options[Math.floor(random() * options.length)] as never;
  const healthy = healthyMachine(seed, pick);
  const [name, kind] = pick(Object.entries(KINDS));
  const part = pick(
    kind.on === 'gpu' ? healthy.gpus.map((_, gpu) => gpuId(gpu)) : healthy.switches.map(({ id }) => id),
  );
  const faulty = structuredClone(healthy);
  kind.plant(faulty, part, pick);
  return { healthy, faulty, name, kind, part };
}

/** The machine behind an id such as "mystery-7". */
export function mysteryMachine(id: string) {
  const seed = /^mystery-(\d{1,6})$/.exec(id)?.[1];
  return seed ? { id, source: 'simulated' as const, machine: mystery(Number(seed)).faulty } : undefined;
}
