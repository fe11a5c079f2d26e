// A machine as a graph: its parts, the links between them, and the route from any part to any other.
import { at } from '../basics/lists';
import { canPeer } from './abilities';
import { linkCeiling } from './pcie';
import type { Machine, PcieLink } from './schema';

export const gpuId = (index: number) => `gpu${index}`;
export const nodeId = (index: number) => `node${index}`;
export const NVSWITCH = 'nvswitch';

export interface Part {
  id: string;
  kind: 'node' | 'bridge' | 'switch' | 'gpu' | 'nvswitch';
  /** Its place in the machine's list of that kind. */
  index: number;
  name: string;
  parent?: string;
}

/** A PCIe link has the id of the part below it. `on-chip` joins parts of one CPU, and is never the limit. */
export interface Link {
  id: string;
  kind: 'pcie' | 'nvlink' | 'socket' | 'on-chip';
  ends: [string, string];
  /** GB/s one way, where it is known. */
  ceiling?: number;
  pcie?: PcieLink;
  nvlinks?: number;
}

export interface Hop {
  link: Link;
  from: string;
  to: string;
}

export interface Route {
  hops: Hop[];
  /** The narrowest of the links whose rate is known; on a tie, the one nearest a GPU. */
  narrowest?: Link;
  /** Absent when a GPU's own link is unknown. */
  ceiling?: number;
}

function listParts(machine: Machine): Part[] {
  const oneEach = new Set(machine.nodes.map(({ socket }) => socket)).size === machine.nodes.length;
  const nodeName = (index: number) =>
    machine.nodes.length === 1 ? 'CPU' : oneEach ? `CPU ${index}` : `Node ${index}`;
  const parts = [
    ...machine.nodes.map((_, index): Part => ({
      id: nodeId(index),
      kind: 'node',
      index,
      name: nodeName(index),
    })),
    ...machine.bridges.map(({ id, node }, index): Part => {
      return { id, kind: 'bridge', index, name: `Host bridge ${index}`, parent: nodeId(node) };
    }),
    ...machine.switches.map(({ id, parent, chipset }, index): Part => {
      return { id, kind: 'switch', index, name: chipset ? 'Chipset' : `Switch ${index}`, parent };
    }),
    ...machine.gpus.map(({ parent }, index): Part => {
      return { id: gpuId(index), kind: 'gpu', index, name: `GPU ${index}`, parent };
    }),
  ];
  const switched = machine.nvlinks.some(({ ends }) => ends.includes(NVSWITCH));
  return switched ? [...parts, { id: NVSWITCH, kind: 'nvswitch', index: 0, name: 'NVSwitch' }] : parts;
}

function listLinks(machine: Machine, parts: Part[]): Link[] {
  const tree = parts.flatMap(({ id, kind, index, parent }): Link[] => {
    if (!parent) return [];
    if (kind === 'bridge') return [{ id, kind: 'on-chip', ends: [parent, id] }];
    const { link } = kind === 'gpu' ? at(machine.gpus, index) : at(machine.switches, index);
    return [{ id, kind: 'pcie', ends: [parent, id], pcie: link, ceiling: link && linkCeiling(link) }];
  });
  const betweenNodes = machine.nodes.flatMap((b, j) =>
    machine.nodes.slice(0, j).map((a, i): Link => {
      const link = { id: `${nodeId(i)}:${nodeId(j)}`, ends: [nodeId(i), nodeId(j)] as [string, string] };
      if (a.socket !== undefined && a.socket === b.socket) return { ...link, kind: 'on-chip' };
      return { ...link, kind: 'socket', ceiling: machine.socketBandwidth };
    }),
  );
  const nvlinks = machine.nvlinks.map(({ ends, count, bandwidthEach }): Link => {
    return { id: ends.join(':'), kind: 'nvlink', ends, nvlinks: count, ceiling: count * bandwidthEach };
  });
  return [...tree, ...betweenNodes, ...nvlinks];
}

export class Topology {
  readonly parts: Part[];
  readonly links: Link[];
  private readonly routes = new Map<string, Route>();
  private readonly partsById: Map<string, Part>;

  constructor(readonly machine: Machine) {
    this.parts = listParts(machine);
    this.links = listLinks(machine, this.parts);
    this.partsById = new Map(this.parts.map((part) => [part.id, part]));
  }

  has(id: string): boolean {
    return this.partsById.has(id);
  }

  part(id: string): Part {
    const part = this.partsById.get(id);
    if (!part) throw new RangeError(`${this.machine.name} has no part "${id}".`);
    return part;
  }

  children(id: string): Part[] {
    return this.parts.filter(({ parent }) => parent === id);
  }

  /** The part itself, then everything above it as far as its NUMA node. */
  ancestry(id: string): string[] {
    const { parent } = this.part(id);
    return parent ? [id, ...this.ancestry(parent)] : [id];
  }

  /** Where PCIe traffic between two parts turns round. Parts of different nodes have no such place. */
  commonAncestor(a: string, b: string): string | undefined {
    const above = this.ancestry(b);
    return this.ancestry(a).find((id) => above.includes(id));
  }

  /** The index of the NUMA node that a GPU hangs from. */
  nodeOf(gpu: number): number {
    return this.part(at(this.ancestry(gpuId(gpu)), -1)).index;
  }

  /** The node that is worst for a GPU: one on another socket, if there is one. */
  farNodeOf(gpu: number): number {
    const { nodes } = this.machine;
    const near = at(nodes, this.nodeOf(gpu));
    const elsewhere = nodes.findIndex(({ socket }) => socket !== near.socket);
    return elsewhere >= 0 ? elsewhere : nodes.findLastIndex((node) => node !== near);
  }

  /** The operating system's number for a node. */
  nodeNumber(node: number): number {
    return at(this.machine.nodes, node).number ?? node;
  }

  nodeNumbered(number: number): number {
    return this.machine.nodes.findIndex((_, node) => this.nodeNumber(node) === number);
  }

  /** The host memory nearest to a GPU. */
  hostOf(gpu: number): string {
    return nodeId(this.nodeOf(gpu));
  }

  /** The ends of a copy between GPUs, and the host memory that it stops at unless they are peers. */
  peerRoute(from: number, to: number): { from: string; to: string; via?: string } {
    const ends = { from: gpuId(from), to: gpuId(to) };
    return canPeer(this.machine, from, to) ? ends : { ...ends, via: this.hostOf(from) };
  }

  overNvlink(a: number, b: number): boolean {
    return this.route(gpuId(a), gpuId(b)).hops.some(({ link }) => link.kind === 'nvlink');
  }

  /** From the memory nearest to a GPU, to the GPU. */
  hostRoute(gpu: number): Route {
    return this.route(this.hostOf(gpu), gpuId(gpu));
  }

  /** The PCIe links that two or more of these GPUs cross to reach their hosts, narrowest first. */
  sharedLinks(gpus: number[]): { link: Link; users: number[] }[] {
    return this.links
      .filter(({ kind }) => kind === 'pcie')
      .map((link) => ({ link, users: gpus.filter((gpu) => this.ancestry(gpuId(gpu)).includes(link.id)) }))
      .filter(({ users }) => users.length > 1)
      .sort((a, b) => (a.link.ceiling ?? Number.MAX_VALUE) - (b.link.ceiling ?? Number.MAX_VALUE));
  }

  linkName({ ends }: Link): string {
    return ends.map((id) => this.part(id).name).join(' to ');
  }

  /** Two GPUs use NVLink where it joins them. Everything else climbs the PCIe tree only as far as it must. */
  route(from: string, to: string): Route {
    const key = `${from}>${to}`;
    const route = this.routes.get(key) ?? this.findRoute(from, to);
    this.routes.set(key, route);
    return route;
  }

  /** As `nvidia-smi topo -m` spells it, or null where the machine hides the answer. */
  pathClass(a: number, b: number): string | null {
    if (a === b) return 'X';
    const { hops } = this.route(gpuId(a), gpuId(b));
    const nvlinks = hops.flatMap(({ link }) => link.nvlinks ?? []);
    if (nvlinks.length > 0) return `NV${Math.min(...nvlinks)}`;
    if (this.machine.system.topologyHidden) return null;
    const crossed = (kind: Part['kind']) => hops.filter(({ to }) => this.part(to).kind === kind).length;
    if (crossed('node') > 1) return 'SYS';
    if (crossed('node') === 1) return 'NODE';
    if (crossed('bridge') === 1) return 'PHB';
    return crossed('switch') > 1 ? 'PXB' : 'PIX';
  }

  private findRoute(from: string, to: string): Route {
    const hops = this.nvlinkHops(from, to) ?? this.pcieHops(from, to);
    const links = hops.map(({ link }) => link);
    const endsAtGpu = (link: Link) => Number(this.part(link.ends[1]).kind === 'gpu');
    const [narrowest] = links
      .filter(({ ceiling }) => ceiling !== undefined)
      .toSorted((a, b) => (a.ceiling ?? 0) - (b.ceiling ?? 0) || endsAtGpu(b) - endsAtGpu(a));
    const unknown = links.some((link) => endsAtGpu(link) && link.ceiling === undefined);
    return { hops, narrowest, ceiling: unknown ? undefined : narrowest?.ceiling };
  }

  private nvlinkHops(from: string, to: string): Hop[] | undefined {
    return from === to ? [] : (this.walk([from, to], true) ?? this.walk([from, NVSWITCH, to], true));
  }

  private pcieHops(from: string, to: string): Hop[] {
    const up = this.ancestry(from);
    const down = this.ancestry(to);
    const meeting = up.findIndex((id) => down.includes(id));
    const climb = meeting < 0 ? up : up.slice(0, meeting + 1);
    return this.walk([...climb, ...down.filter((id) => !up.includes(id)).reverse()], false) ?? [];
  }

  private walk(stops: string[], nvlink: boolean): Hop[] | undefined {
    const hops = stops.slice(1).map((to, index) => {
      const from = at(stops, index);
      const joins = ({ kind, ends }: Link) =>
        (kind === 'nvlink') === nvlink && ends.includes(from) && ends.includes(to);
      const link = this.links.find(joins);
      return link && { link, from, to };
    });
    return hops.every((hop) => hop !== undefined) ? hops : undefined;
  }
}
