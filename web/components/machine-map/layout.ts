// The map's geometry. Every GPU has a row to itself, and each part above it is a box as tall as the rows that
// it serves. So every PCIe link is a straight line through empty space, and nothing can overlap.
import { at } from '../../../labs/basics/lists';
import { NVSWITCH, type Link, type Part, type Topology } from '../../../labs/machine/topology';

export interface Box {
  part: Part;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface LinkPath {
  link: Link;
  /** Runs from the link's first end to its second. */
  path: string;
  /** The middle of the line, where its labels go. Absent where there is no room for any. */
  label?: { x: number; y: number };
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  lines: LinkPath[];
}

const WIDTH = { node: 50, bridge: 22, switch: 26, gpu: 88, nvswitch: 24 };
const GAP = { bridge: 6, link: 56, row: 6, nodes: 26, nvswitch: 36, edge: 3 };
const EMPTY_NODE = 34;

const middle = ({ y, height }: Box) => y + height / 2;
const right = ({ x, width }: Box) => x + width;

function placeBoxes(topology: Topology, spareWidth: number): Box[] {
  const gpus = topology.parts.filter(({ kind }) => kind === 'gpu');
  const row = gpus.length <= 2 ? 76 : gpus.length <= 4 ? 56 : gpus.length <= 8 ? 40 : 36;
  const switchesAbove = (id: string) =>
    topology
      .ancestry(id)
      .slice(1)
      .filter((above) => topology.part(above).kind === 'switch').length;
  const depth = Math.max(
    ...topology.parts.map(({ id, kind }) => switchesAbove(id) + Number(kind === 'switch')),
  );
  const link = GAP.link + spareWidth / (depth + 1);
  const column = (level: number) =>
    GAP.edge + WIDTH.node + GAP.bridge + WIDTH.bridge + link + level * (WIDTH.switch + link);
  const left = ({ id, kind }: Part) =>
    kind === 'node'
      ? GAP.edge
      : kind === 'bridge'
        ? GAP.edge + WIDTH.node + GAP.bridge
        : column(kind === 'gpu' ? depth : switchesAbove(id));
  const firstGpu = (part: Part) =>
    gpus.find(({ id }) => topology.ancestry(id).includes(part.id))?.index ?? gpus.length;

  const boxes: Box[] = [];
  function place(part: Part, y: number): number {
    const children = topology.children(part.id).sort((a, b) => firstGpu(a) - firstGpu(b));
    const below = children.reduce((top, child) => place(child, top) + GAP.row, y) - GAP.row;
    const height = children.length > 0 ? below - y : part.kind === 'gpu' ? row : EMPTY_NODE;
    boxes.push({ part, x: left(part), y, width: WIDTH[part.kind], height });
    return y + height;
  }
  topology.parts
    .filter(({ kind }) => kind === 'node')
    .reduce((top, node) => place(node, top) + GAP.nodes, GAP.edge);

  if (topology.has(NVSWITCH)) {
    const rows = boxes.filter(({ part }) => part.kind === 'gpu');
    const first = at(rows, 0);
    const last = at(rows, -1);
    const height = last.y + last.height - first.y;
    boxes.push({
      part: topology.part(NVSWITCH),
      x: right(first) + GAP.nvswitch,
      y: first.y,
      width: WIDTH.nvswitch,
      height,
    });
  }
  return boxes;
}

/** How far a direct NVLink bows out to the right: the more rows it spans, the further. */
const bow = (a: Box, b: Box) => Math.min(58, 9 + Math.abs(middle(a) - middle(b)) / 7);

function lineFor(link: Link, a: Box, b: Box, crowded: boolean): LinkPath | undefined {
  const across = (from: number, to: number, y: number) => ({
    link,
    path: `M${from} ${y}H${to}`,
    label: { x: (from + to) / 2, y },
  });
  if (b.part.kind === 'node') {
    // Only neighbours are joined on the map. A longer way lights each stretch of the line.
    if (b.part.index !== a.part.index + 1) return undefined;
    const x = a.x + a.width / 2;
    const top = a.y + a.height;
    return { link, path: `M${x} ${top}V${b.y}`, label: { x, y: (top + b.y) / 2 } };
  }
  if (link.kind !== 'nvlink') return across(right(a), b.x, middle(b));
  if (b.part.kind === 'nvswitch') return across(right(a), b.x, middle(a));
  if (a.part.kind === 'nvswitch') return across(a.x, right(b), middle(b));
  const x = right(a);
  const reach = right(a) + (bow(a, b) * 4) / 3;
  const label = crowded ? undefined : { x: x + bow(a, b), y: (middle(a) + middle(b)) / 2 };
  return {
    link,
    path: `M${x} ${middle(a)}C${reach} ${middle(a)} ${reach} ${middle(b)} ${x} ${middle(b)}`,
    label,
  };
}

function arrange(topology: Topology, spareWidth: number): Layout {
  const boxes = placeBoxes(topology, spareWidth);
  const endsOf = ({ ends }: Link) => ends.map((id) => boxes.find(({ part }) => part.id === id)) as [Box, Box];
  const arcs = topology.links
    .filter(({ kind, ends }) => kind === 'nvlink' && !ends.includes(NVSWITCH))
    .map(endsOf);
  const spans = arcs.map((ends) => ends.map(middle).sort((a, b) => a - b) as [number, number]);
  const crowded =
    topology.has(NVSWITCH) ||
    spans.some((a, i) => spans.some((b, j) => i !== j && a[0] <= b[1] && b[0] <= a[1]));
  const lines = topology.links.flatMap((link) => lineFor(link, ...endsOf(link), crowded) ?? []);
  const reaches = arcs.map(([a, b]) => right(a) + bow(a, b) + (crowded ? 3 : 17));
  const width = Math.max(...boxes.map(right), ...reaches) + GAP.edge;
  return { width, height: Math.max(...boxes.map(({ y, height }) => y + height)) + GAP.edge, boxes, lines };
}

/** Spare room goes into longer links. A map that needs more than `width` comes out wider, to be scaled down. */
export function layOut(topology: Topology, width: number): Layout {
  return arrange(topology, Math.max(0, width - arrange(topology, 0).width));
}
