// Makes a whole machine of what was seen, and lists all that had to be assumed on the way.
import { at, range, unique } from '../basics/lists';
import { describeGpus } from '../machine/describe';
import { pairsOf } from '../machine/path-classes';
import { linkName } from '../machine/pcie';
import type { Machine } from '../machine/schema';
import { gpuId, NVSWITCH } from '../machine/topology';
import { machineSchema } from '../machine/validation';
import { lookUpCard } from './catalogue';
import type { Merged } from './merge';
import type { ParsedOutput, ParsedSwitch } from './parsed-output';

const MOST_LEVELS = 4;

/** For each GPU, the lowest-numbered one that a chain of joined pairs leads to. */
function groupsBy(count: number, joined: (a: number, b: number) => boolean): number[] {
  let groups = range(count);
  for (const [a, b] of pairsOf(groups)) {
    const [low = 0, high] = [at(groups, a), at(groups, b)].sort((x, y) => x - y);
    if (joined(a, b)) groups = groups.map((group) => (group === high ? low : group));
  }
  return groups;
}

/** The parts above each GPU: as a tool drew them, or else the simplest that give the matrix. */
function ancestries(merged: Merged) {
  const { gpus } = merged;
  const among =
    (...classes: string[]) =>
    (a: number, b: number) =>
      classes.includes(merged.classOf(a, b) ?? '');
  const sameNode = (a: number, b: number) => {
    const first = at(gpus, a);
    const second = at(gpus, b);
    const found = merged.classOf(a, b);
    if (first.node !== undefined && second.node !== undefined) return first.node === second.node;
    return found?.startsWith('NV') ? first.affinity === second.affinity : found !== 'SYS';
  };
  const nodes = groupsBy(gpus.length, sameNode);
  const bridges = groupsBy(
    gpus.length,
    (a, b) =>
      among('PIX', 'PXB', 'PHB')(a, b) ||
      (nodes[a] === nodes[b] && merged.classOf(a, b) === null && !gpus[a]?.bridge),
  );
  const outer = groupsBy(gpus.length, among('PIX', 'PXB'));
  const inner = groupsBy(gpus.length, among('PIX'));

  return gpus.map((gpu, index) => {
    const mates = range(gpus.length).filter((other) => outer[other] === outer[index]);
    const nested = unique(mates.map((other) => inner[other])).length > 1;
    const implied =
      mates.length < 2
        ? []
        : [{ id: `outer${outer[index]}` }, ...(nested ? [{ id: `inner${inner[index]}` }] : [])];
    const switches: ParsedSwitch[] = gpu.switches?.slice(0, MOST_LEVELS) ?? implied;
    return { node: at(nodes, index), bridge: `${nodes[index]} ${gpu.bridge ?? bridges[index]}`, switches };
  });
}

function nvlinksOf(merged: Merged): Machine['nvlinks'] {
  const all = range(merged.gpus.length);
  const pairs = pairsOf(all).flatMap(([a, b]) => {
    const count = Number(/^NV(\d+)/.exec(merged.classOf(a, b) ?? '')?.[1]);
    return count > 0
      ? { ends: [gpuId(a), gpuId(b)] as [string, string], count: Math.min(64, count), bandwidthEach: 25 }
      : [];
  });
  // No GPU has more than 18 links, so if each pair shows more than its share of those, they go through a switch.
  const [first] = pairs;
  const everyPair =
    first && pairs.length === pairsOf(all).length && pairs.every(({ count }) => count === first.count);
  const switched =
    everyPair &&
    (first.count * (all.length - 1) > 18 || merged.gpus.some(({ nvswitchLinks }) => nvswitchLinks));
  return switched ? all.map((gpu) => ({ ...first, ends: [gpuId(gpu), NVSWITCH] })) : pairs;
}

export function buildMachine(merged: Merged, sightings: ParsedOutput[]): Machine {
  const all = range(merged.gpus.length);
  const above = ancestries(merged);
  const nodes = unique(above.map(({ node }) => node));
  const bridges = unique(above.map(({ bridge }) => bridge));
  const assumed: string[] = [];

  const switches = new Map<string, Machine['switches'][number]>();
  const gpus = merged.gpus.map((gpu, index) => {
    const name = gpu.name ?? gpu.pciName;
    const usual = lookUpCard(name);
    let parent = `bridge${bridges.indexOf(at(above, index).bridge)}`;
    for (const { id, link, acsRedirect } of at(above, index).switches) {
      const known = switches.get(`${parent} ${id}`) ?? { id: `switch${switches.size}`, parent, link };
      switches.set(`${parent} ${id}`, { ...known, acsRedirect: known.acsRedirect || acsRedirect });
      parent = known.id;
    }
    const label = name?.slice(0, 80) ?? 'An unnamed GPU';
    assumed.push(
      `${label}: its memory, multiprocessors and clock are ${usual.link ? 'the usual ones for its family' : 'those of a middling card'}.`,
    );
    if (!gpu.link)
      assumed.push(
        `${label}: its link is not shown, and is simulated as PCIe ${linkName(usual.link ?? { generation: 3, width: 16 })}.`,
      );
    if (gpu.link?.idleGeneration)
      assumed.push(
        `${label}: its link was read at rest, and is taken to reach generation ${gpu.link.generation} under load.`,
      );
    const card = {
      ...usual.card,
      name: name || 'GPU',
      computeCapability: gpu.computeCapability ?? usual.card.computeCapability,
    };
    return { parent, card, address: gpu.address, link: gpu.link ?? usual.link };
  });

  const pairs = pairsOf(all);
  const nvlinks = nvlinksOf(merged);
  const unplaced = pairs.filter(([a, b]) => merged.classOf(a, b) === null);
  const claimsKnown = pairs.length > 0 && pairs.every(([a, b]) => merged.claimed(a, b) !== undefined);
  if (unplaced.length > 0)
    assumed.push(
      `The text does not show how ${unplaced.length} of the ${pairs.length} pairs are joined. They are drawn on one CPU.`,
    );
  if (nvlinks.length > 0)
    assumed.push(
      'Each NVLink carries 25 GB/s. A matrix does not show the PCIe route between GPUs that NVLink joins.',
    );
  if ([...switches.values()].some(({ link }) => !link))
    assumed.push("The switches' uplinks are not shown, and are simulated as PCIe 4.0 ×8.");
  if (pairs.length > 0 && !claimsKnown) assumed.push('GPUs of one generation are peers.');
  assumed.push(
    "The host's memory and cores, and any link between sockets, have the simulator's modest defaults.",
  );

  const machine = machineSchema.parse({
    version: 1,
    name: 'Imported',
    summary: `Put together from the output of other tools: ${unique(sightings.map(({ format }) => format)).join(', ')}.`,
    system: {
      driver: sightings.find(({ driver }) => driver)?.driver,
      topologyHidden: pairs.length > 0 && unplaced.length === pairs.length ? true : undefined,
    },
    nodes: nodes.map((_, socket) => ({ socket })),
    bridges: bridges.map((bridge, index) => ({
      id: `bridge${index}`,
      node: nodes.indexOf(parseInt(bridge)),
    })),
    switches: [...switches.values()],
    gpus,
    nvlinks,
    assumed: unique(assumed).slice(-32),
    peers: claimsKnown
      ? {
          groups: pairs.filter(([a, b]) => merged.claimed(a, b)),
          refusal: sightings.find(({ refusal }) => refusal)?.refusal,
        }
      : undefined,
  });
  return { ...machine, name: `Imported: ${describeGpus(machine)}`.slice(0, 120) };
}
