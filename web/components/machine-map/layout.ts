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
  shape: 'horizontal' | 'vertical' | 'arc';
  /** An SVG path, from the link's first end to its second. */
  path: string;
  /** The middle of the path, where its labels go. Absent where there is no room for any. */
  label?: { x: number; y: number };
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  links: LinkPath[];
}

const WIDTH = { node: 50, bridge: 22, switch: 26, gpu: 88, nvswitch: 24 };
const GAP = { bridge: 6, link: 56, row: 6, nodes: 26, nvswitch: 36, edge: 3 };
/** The height of a part that has nothing below it and is no GPU. */
const EMPTY_HEIGHT = 34;

const middle = ({ y, height }: Box) => y + height / 2;
const right = ({ x, width }: Box) => x + width;

function rowHeight(gpuCount: number): number {
  if (gpuCount <= 2) return 76;
  if (gpuCount <= 4) return 56;
  return gpuCount <= 8 ? 40 : 36;
}

function switchesAbove(topology: Topology, id: string): number {
  const above = topology.ancestry(id).slice(1);
  return above.filter((other) => topology.part(other).kind === 'switch').length;
}

/** Gives each part's left edge. CPUs, host bridges, each level of switches and GPUs have a column each. */
function columns(topology: Topology, spareWidth: number): (part: Part) => number {
  const switchLevels = Math.max(
    ...topology.parts.map(({ id, kind }) => switchesAbove(topology, id) + Number(kind === 'switch')),
  );
  const linkLength = GAP.link + spareWidth / (switchLevels + 1);
  const bridgeLeft = GAP.edge + WIDTH.node + GAP.bridge;
  return ({ id, kind }) => {
    if (kind === 'node') return GAP.edge;
    if (kind === 'bridge') return bridgeLeft;
    const level = kind === 'gpu' ? switchLevels : switchesAbove(topology, id);
    return bridgeLeft + WIDTH.bridge + linkLength + level * (WIDTH.switch + linkLength);
  };
}

/** The NVSwitch stands to the right of the GPUs, and is as tall as all of them. */
function nvswitchBox(topology: Topology, boxes: Box[]): Box {
  const rows = boxes.filter(({ part }) => part.kind === 'gpu');
  const first = at(rows, 0);
  const last = at(rows, -1);
  return {
    part: topology.part(NVSWITCH),
    x: right(first) + GAP.nvswitch,
    y: first.y,
    width: WIDTH.nvswitch,
    height: last.y + last.height - first.y,
  };
}

function boxesOf(topology: Topology, spareWidth: number): Box[] {
  const gpus = topology.parts.filter(({ kind }) => kind === 'gpu');
  const leftOf = columns(topology, spareWidth);
  const firstGpuBelow = (part: Part) =>
    gpus.find(({ id }) => topology.ancestry(id).includes(part.id))?.index ?? gpus.length;
  const boxes: Box[] = [];

  /** Adds the boxes of a part and of all below it, from `y` down. Gives the y at which they end. */
  function addBoxes(part: Part, y: number): number {
    const children = topology.children(part.id).sort((a, b) => firstGpuBelow(a) - firstGpuBelow(b));
    let nextY = y;
    for (const child of children) nextY = addBoxes(child, nextY) + GAP.row;
    const heightAlone = part.kind === 'gpu' ? rowHeight(gpus.length) : EMPTY_HEIGHT;
    const height = children.length > 0 ? nextY - GAP.row - y : heightAlone;
    boxes.push({ part, x: leftOf(part), y, width: WIDTH[part.kind], height });
    return y + height;
  }

  let y = GAP.edge;
  for (const node of topology.parts.filter(({ kind }) => kind === 'node')) y = addBoxes(node, y) + GAP.nodes;
  if (topology.has(NVSWITCH)) boxes.push(nvswitchBox(topology, boxes));
  return boxes;
}

/** How far a direct NVLink bows out to the right: the more rows it spans, the further. */
const bow = (a: Box, b: Box) => Math.min(58, 9 + Math.abs(middle(a) - middle(b)) / 7);

function horizontal(link: Link, from: number, to: number, y: number): LinkPath {
  return { link, shape: 'horizontal', path: `M${from} ${y}H${to}`, label: { x: (from + to) / 2, y } };
}

function vertical(link: Link, upper: Box, lower: Box): LinkPath {
  const x = upper.x + upper.width / 2;
  const top = upper.y + upper.height;
  return { link, shape: 'vertical', path: `M${x} ${top}V${lower.y}`, label: { x, y: (top + lower.y) / 2 } };
}

function arc(link: Link, a: Box, b: Box, crowded: boolean): LinkPath {
  const x = right(a);
  const controlX = x + (bow(a, b) * 4) / 3;
  return {
    link,
    shape: 'arc',
    path: `M${x} ${middle(a)}C${controlX} ${middle(a)} ${controlX} ${middle(b)} ${x} ${middle(b)}`,
    label: crowded ? undefined : { x: x + bow(a, b), y: (middle(a) + middle(b)) / 2 },
  };
}

function pathOf(link: Link, a: Box, b: Box, crowded: boolean): LinkPath | undefined {
  if (b.part.kind === 'node') {
    // Only neighbouring CPUs are joined on the map. A route between others lights each link in between.
    return b.part.index === a.part.index + 1 ? vertical(link, a, b) : undefined;
  }
  if (link.kind !== 'nvlink') return horizontal(link, right(a), b.x, middle(b));
  if (b.part.kind === 'nvswitch') return horizontal(link, right(a), b.x, middle(a));
  if (a.part.kind === 'nvswitch') return horizontal(link, a.x, right(b), middle(b));
  return arc(link, a, b, crowded);
}

/** Whether any two arcs span the same row, which leaves no room for their labels. */
function arcsOverlap(arcs: [Box, Box][]): boolean {
  const spans = arcs.map((ends) => ({
    top: Math.min(...ends.map(middle)),
    bottom: Math.max(...ends.map(middle)),
  }));
  return spans.some((a) => spans.some((b) => a !== b && a.top <= b.bottom && b.top <= a.bottom));
}

function arrange(topology: Topology, spareWidth: number): Layout {
  const boxes = boxesOf(topology, spareWidth);
  const endsOf = ({ ends }: Link) => ends.map((id) => boxes.find(({ part }) => part.id === id)) as [Box, Box];
  const arcs = topology.links
    .filter(({ kind, ends }) => kind === 'nvlink' && !ends.includes(NVSWITCH))
    .map(endsOf);
  const crowded = topology.has(NVSWITCH) || arcsOverlap(arcs);
  const arcRights = arcs.map(([a, b]) => right(a) + bow(a, b) + (crowded ? 3 : 17));
  return {
    width: Math.max(...boxes.map(right), ...arcRights) + GAP.edge,
    height: Math.max(...boxes.map(({ y, height }) => y + height)) + GAP.edge,
    boxes,
    links: topology.links.flatMap((link) => pathOf(link, ...endsOf(link), crowded) ?? []),
  };
}

/** Spare room goes into longer links. A map that needs more than `width` comes out wider, to be scaled down. */
export function layOut(topology: Topology, width: number): Layout {
  return arrange(topology, Math.max(0, width - arrange(topology, 0).width));
}
