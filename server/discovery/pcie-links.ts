// The generation and width of every PCIe link on the GPUs' routes.
import { messageOf } from '../../labs/basics/errors';
import type { PcieLink } from '../../labs/machine/schema';
import { gpuId } from '../../labs/machine/topology';
import type { PciTree } from './pci-tree';
import type { Sources } from './sources';
import type { LinkReading } from './sysfs';

/** The machine's schema takes no longer one. */
const LONGEST_NOTE = 400;

/** Follows one link through several readings: the first is at rest, and the best is what it does under load. */
class LinkWatch {
  private readonly atRest: LinkReading;
  private best: LinkReading;

  constructor(private readonly read: () => LinkReading) {
    this.atRest = read();
    this.best = this.atRest;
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

/** Gives a lookup of each part's link. A link that may be resting is read again while copies load it. */
export async function readPcieLinks(sources: Sources, tree: PciTree, trustSysfs: boolean, notes: string[]) {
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
    // Every hop is read each time, even after one that is still below its maximum.
    const allAtMaximum = () => hops.map((watch) => watch.atMaximum()).every(Boolean);
    if (allAtMaximum()) continue;
    await sources.load(index, allAtMaximum).catch((error: unknown) => {
      const note = `GPU ${index}’s links were read at rest, and may be faster under load: ${messageOf(error)}`;
      notes.push(note.slice(0, LONGEST_NOTE));
    });
  }
  return (id: string) => watches.get(id)?.link();
}
