import { range } from '../../labs/basics/lists';
import type { Machine } from '../../labs/machine/schema';
import { machineSchema } from '../../labs/machine/validation';
import type { Picker } from './picker';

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

/** A random machine, as it was meant to be built. */
export function healthyMachine(seed: number, pick: Picker): Machine {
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
  const gpusWithoutSwitch = pick([1, 1, 2]);
  const bridges = range(switches + 1).map((index) => ({ id: `bridge${index}`, node: index % sockets }));
  const parents = [
    ...range(switches).flatMap((index) => range(pick([2, 2, 3])).map(() => `switch${index}`)),
    ...range(gpusWithoutSwitch).map(() => pick(bridges).id),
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
