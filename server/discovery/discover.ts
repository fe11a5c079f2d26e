// Describes this computer from CUDA, NVML and sysfs, joined by bus address. It needs no root.
import { availableParallelism, totalmem } from 'node:os';
import { messageOf } from '../../labs/basics/errors';
import { at, range } from '../../labs/basics/lists';
import { pairsOf } from '../../labs/machine/path-classes';
import { MAX_GPUS, type Machine, type PcieLink } from '../../labs/machine/schema';
import { gpuId, NVSWITCH } from '../../labs/machine/topology';
import { machineSchema } from '../../labs/machine/validation';
import type { VisibleGpu } from '../../native/cards';
import type { Nvml } from '../../native/nvml';
import { readPciTree, type PciTree } from './pci-tree';
import type { LinkReading, Sysfs } from './sysfs';

export interface Sources {
  gpus: VisibleGpu[];
  nvml: Pick<
    Nvml,
    'driverVersion' | 'link' | 'nvlinks' | 'inVirtualMachine' | 'inMigMode' | 'peerRefusal' | 'powerLimit'
  >;
  sysfs: Sysfs;
  platform: NodeJS.Platform;
  managedMemoryOff?: boolean;
  canPeer(gpu: number, peer: number): boolean;
  coreRates: Pick<Machine['nodes'][number], 'coreReadRate' | 'coreWriteRate'>;
  /** Keeps a GPU's link busy until `done` holds, or for a moment at most. */
  load(gpu: number, done: () => boolean): Promise<void>;
}

const NOTES = {
  virtual:
    'The GPUs are in a virtual machine. It hides the real switches, bridges and sockets, so only each GPU’s own link is shown.',
  wsl: 'WSL2 hides the PCIe tree, so only each GPU’s own link is shown.',
  noTree: 'The PCIe tree cannot be read here, so only each GPU’s own link is shown.',
  container: 'The GPUs are in a container. The host may have GPUs and CPUs that it was not given.',
  mig: 'A GPU is in MIG mode: the lab sees one instance of it, which shares its link with the others.',
  integrated: 'A GPU is integrated: it shares the CPU’s memory, and has no PCIe link to measure.',
  tooMany: `Only the first ${MAX_GPUS} GPUs are used.`,
};

/** Follows one link through several readings: the first is at rest, and the best is what it does under load. */
class LinkWatch {
  private readonly atRest: LinkReading;
  private best: LinkReading;

  constructor(private readonly read: () => LinkReading) {
    this.atRest = this.best = read();
  }

  /** Reads again, and tells whether the link can rise no further. */
  atMaximum(): boolean {
    const lanesTimesSpeed = ({ generation = 0, width = 0 }: LinkReading) => width * 2 ** generation;
    const now = this.read();
    if (lanesTimesSpeed(now) > lanesTimesSpeed(this.best)) this.best = now;
    const { generation = 0, width = 0, maxGeneration = 0, maxWidth = 0 } = this.best;
    const { slotGeneration = maxGeneration, slotWidth = maxWidth } = this.best;
    return generation >= Math.min(maxGeneration, slotGeneration) && width >= Math.min(maxWidth, slotWidth);
  }

  link(): PcieLink | undefined {
    const { generation, width, maxGeneration, maxWidth, slotGeneration, slotWidth } = this.best;
    if (!generation || !width) return undefined;
    const resting = this.atRest.generation ?? generation;
    return {
      generation,
      width,
      maxGeneration: maxGeneration && Math.max(maxGeneration, generation),
      maxWidth: maxWidth && Math.max(maxWidth, width),
      slotGeneration,
      slotWidth,
      idleGeneration: resting < generation ? resting : undefined,
    };
  }
}

/** NVML asks the GPU itself, so it is right even where sysfs shows an emulated link. */
function readGpuLink({ nvml, sysfs }: Sources, address: string, trustSysfs: boolean): LinkReading {
  const fromNvml = nvml.link(address);
  const fromSysfs = trustSysfs ? sysfs.link(address) : {};
  return {
    generation: fromNvml.generation ?? fromSysfs.generation,
    width: fromNvml.width ?? fromSysfs.width,
    maxGeneration: fromNvml.maxGeneration ?? fromSysfs.maxGeneration ?? fromNvml.slotGeneration,
    maxWidth: fromSysfs.maxWidth ?? fromNvml.slotWidth,
    slotGeneration: fromSysfs.slotGeneration ?? fromNvml.slotGeneration,
    slotWidth: fromSysfs.slotWidth,
  };
}

async function readLinks(sources: Sources, tree: PciTree, trustSysfs: boolean, notes: string[]) {
  const watches = new Map<string, LinkWatch>();
  for (const { id, address } of tree.switches) {
    if (address) watches.set(id, new LinkWatch(() => sources.sysfs.link(address)));
  }
  sources.gpus.forEach(({ address, card }, index) => {
    if (!card.integrated)
      watches.set(gpuId(index), new LinkWatch(() => readGpuLink(sources, address, trustSysfs)));
  });
  const above = (id?: string): string[] =>
    id ? [id, ...above(tree.switches.find((part) => part.id === id)?.parent)] : [];
  for (const [index, parent] of tree.parents.entries()) {
    const hops = [gpuId(index), ...above(parent)].flatMap((id) => watches.get(id) ?? []);
    const settled = () => hops.map((watch) => watch.atMaximum()).every(Boolean);
    if (settled()) continue;
    await sources.load(index, settled).catch((error: unknown) => {
      notes.push(
        `GPU ${index}’s links were read at rest, and may be faster under load: ${messageOf(error)}`.slice(
          0,
          400,
        ),
      );
    });
  }
  return (id: string) => watches.get(id)?.link();
}

function readNvlinks({ gpus, nvml }: Sources): Machine['nvlinks'] {
  const joined = new Map<string, Machine['nvlinks'][number]>();
  gpus.forEach(({ address }, index) => {
    for (const { remote, bandwidth } of nvml.nvlinks(address)) {
      const peer = gpus.findIndex((gpu) => gpu.address === remote);
      // A link between two GPUs is reported by both; one to a hidden GPU leads nowhere that the lab can go.
      if (remote !== 'switch' && peer <= index) continue;
      const ends: [string, string] = [gpuId(index), remote === 'switch' ? NVSWITCH : gpuId(peer)];
      const count = (joined.get(ends.join())?.count ?? 0) + 1;
      joined.set(ends.join(), { ends, count, bandwidthEach: bandwidth });
    }
  });
  return [...joined.values()];
}

function readPeers(sources: Sources): Machine['peers'] {
  const { gpus, nvml } = sources;
  if (gpus.length < 2) return undefined;
  const pairs = pairsOf(range(gpus.length));
  const groups = pairs.filter(([a, b]) => sources.canPeer(a, b) && sources.canPeer(b, a));
  const refused = pairs.find((pair) => !groups.includes(pair));
  return {
    groups,
    refusal: refused && nvml.peerRefusal(at(gpus, refused[0]).address, at(gpus, refused[1]).address),
  };
}

export async function discover(all: Sources): Promise<Machine> {
  const sources = { ...all, gpus: all.gpus.slice(0, MAX_GPUS) };
  const { gpus, nvml, sysfs, platform, coreRates } = sources;
  const { cpu, hypervisor, wsl, container } = sysfs.environment();
  const virtual = hypervisor || wsl || gpus.some(({ address }) => nvml.inVirtualMachine(address));
  const paths = gpus.flatMap(({ address }) => sysfs.pciPath(address) ?? []);
  const topologyHidden = virtual || paths.length < gpus.length;

  const applies: Record<keyof typeof NOTES, boolean> = {
    virtual: virtual && !wsl,
    wsl,
    noTree: topologyHidden && !virtual,
    container,
    mig: gpus.some(({ address }) => nvml.inMigMode(address)),
    integrated: gpus.some(({ card }) => card.integrated),
    tooMany: all.gpus.length > MAX_GPUS,
  };
  const notes = Object.entries(NOTES).flatMap(([name, note]) =>
    applies[name as keyof typeof NOTES] ? note : [],
  );

  const numa = topologyHidden ? [] : sysfs.nodes();
  const tree: PciTree = topologyHidden
    ? { bridges: [{ id: 'bridge0', node: 0 }], switches: [], parents: gpus.map(() => 'bridge0') }
    : readPciTree(sysfs, paths, numa);
  const linkOf = await readLinks(sources, tree, !virtual, notes);
  const nodes = numa.map(({ number, socket, cpus, memory }) => ({
    number,
    socket,
    cpus: cpus.length,
    memory,
    ...coreRates,
  }));

  return machineSchema.parse({
    version: 1,
    name: 'This computer',
    system: {
      os: wsl ? 'wsl2' : platform === 'win32' ? 'windows' : 'linux',
      cpu,
      driver: nvml.driverVersion(),
      virtual,
      iommu: virtual ? undefined : sysfs.iommu(at(gpus, 0).address),
      topologyHidden,
      managedMemoryOff: sources.managedMemoryOff || undefined,
    },
    nodes: nodes.length > 0 ? nodes : [{ cpus: availableParallelism(), memory: totalmem(), ...coreRates }],
    bridges: tree.bridges,
    switches: tree.switches.map((part) => ({ ...part, link: linkOf(part.id) })),
    gpus: gpus.map((gpu, index) => ({
      ...gpu,
      card: { ...gpu.card, powerLimit: nvml.powerLimit(gpu.address) },
      parent: tree.parents[index],
      link: linkOf(gpuId(index)),
    })),
    nvlinks: readNvlinks(sources),
    peers: readPeers(sources),
    notes,
  });
}
