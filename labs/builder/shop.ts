// The builder's parts and their prices. Both are invented, in rough proportion to real ones.
import { sum } from '../basics/statistics';
import { formatNumber, GiB, MiB } from '../basics/units';
import { linkCeiling } from '../machine/pcie';
import type { Gpu, Machine, PcieLink } from '../machine/schema';

const card = (
  name: string,
  multiprocessors: number,
  memory: number,
  memoryBandwidth: number,
): Gpu['card'] => ({
  name,
  multiprocessors,
  memory: memory * GiB,
  memoryBandwidth,
  computeCapability: 8.6,
  cache: 6 * MiB,
  clock: 1600,
  doubleRatio: 64,
  copyEngines: 2,
});

export const CARDS = [
  { price: 1000, card: card('Small card', 40, 16, 450) },
  { price: 2600, card: card('Medium card', 80, 24, 900) },
  { price: 7000, card: card('Large card', 144, 48, 1800) },
];

export const DEFAULT_NODE = { cpus: 32, memory: 128 * GiB, memoryBandwidth: 120 };
export const DEFAULT_LINK: PcieLink = { generation: 4, width: 16 };
export const DEFAULT_NVLINK = { count: 4, bandwidthEach: 25 };

/** PCIe links are priced for each GB/s. A CPU's own lanes are scarce, and a switch's are not. */
const PRICES = { node: 1000, bridge: 100, switch: 600, cpuLink: 20, switchLink: 5, nvlink: 5 };

export const formatPrice = (credits: number) => `${formatNumber(credits)}\u00a0credits`;

const sameCard = (a: Gpu['card'], b: Gpu['card']) =>
  Object.entries(a).every(([key, value]) => b[key as 'name'] === value);
export const shopEntry = (wanted: Gpu['card']) => CARDS.find(({ card }) => sameCard(card, wanted));

/** What each kind of part comes to. The GPUs have no price if the shop does not sell one of them. */
export function billOf(machine: Machine) {
  const { nodes, bridges, switches, gpus, nvlinks } = machine;
  const linkPrice = ({ parent, link = DEFAULT_LINK }: { parent: string; link?: PcieLink }) =>
    Math.round(linkCeiling(link)) *
    (bridges.some(({ id }) => id === parent) ? PRICES.cpuLink : PRICES.switchLink);
  return {
    GPUs: sum(gpus.map((gpu) => shopEntry(gpu.card)?.price ?? NaN)),
    CPUs: nodes.length * PRICES.node + bridges.length * PRICES.bridge,
    Switches: switches.length * PRICES.switch,
    'PCIe links': sum([...gpus, ...switches].map(linkPrice)),
    NVLinks: sum(
      nvlinks.map(({ count, bandwidthEach }) => Math.round(count * bandwidthEach) * PRICES.nvlink),
    ),
  };
}

export const priceOf = (machine: Machine) => sum(Object.values(billOf(machine))) || undefined;
