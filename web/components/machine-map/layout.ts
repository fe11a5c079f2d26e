// The map's geometry. Every GPU has a row to itself, and each part above it is a box as tall as the rows that
// it serves. So every PCIe link is a straight line through empty space, and nothing can overlap.
import { at } from '../../../labs/basics/lists';
import { NVSWITCH, type Link, type Part, type Topology } from '../../../labs/machine/topology';
import { assignLanes, overlap } from './lanes';

export interface Box {
  part: Part;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface LinkPath {
  link: Link;
  shape: 'horizontal' | 'vertical' | 'arc' | 'lane';
  /** An SVG path, from the link's first end to its second. */
  path: string;
  /** The point of the path that its labels go beside. */
  label: { x: number; y: number };
  /** For a horizontal link: the width that its labels may take. */
  room?: number;
  /** For a link in a lane: the upright part of its path. */
  lane?: { x: number; from: number; to: number };
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  links: LinkPath[];
}

const WIDTH = { node: 50, bridge: 22, switch: 26, gpu: 88, nvswitch: 24 };
const GAP = { bridge: 6, link: 56, row: 6, nodes: 26, firstLane: 14, lane: 21, edge: 3 };
/** What an upright label takes to the right of its link. */
const LABEL_WIDTH = 17;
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

function countSwitchLevels(topology: Topology): number {
  return Math.max(
    ...topology.parts.map(({ id, kind }) => switchesAbove(topology, id) + Number(kind === 'switch')),
  );
}

/** Gives each part's left edge. CPUs, host bridges, each level of switches and GPUs have a column each. */
function columns(topology: Topology, linkLength: number): (part: Part) => number {
  const switchLevels = countSwitchLevels(topology);
  const bridgeLeft = GAP.edge + WIDTH.node + GAP.bridge;
  return ({ id, kind }) => {
    if (kind === 'node') return GAP.edge;
    if (kind === 'bridge') return bridgeLeft;
    const level = kind === 'gpu' ? switchLevels : switchesAbove(topology, id);
    return bridgeLeft + WIDTH.bridge + linkLength + level * (WIDTH.switch + linkLength);
  };
}

/** The NVSwitch stands to the right of the GPUs, and is as tall as all of them. */
function nvswitchBox(topology: Topology, boxes: Box[], x: number): Box {
  const rows = boxes.filter(({ part }) => part.kind === 'gpu');
  const first = at(rows, 0);
  const last = at(rows, -1);
  return {
    part: topology.part(NVSWITCH),
    x,
    y: first.y,
    width: WIDTH.nvswitch,
    height: last.y + last.height - first.y,
  };
}

function boxesOf(topology: Topology, linkLength: number): Box[] {
  const gpus = topology.parts.filter(({ kind }) => kind === 'gpu');
  const leftOf = columns(topology, linkLength);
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
  return boxes;
}

/** How far a direct NVLink bows out to the right: the more rows it spans, the further. */
const bow = (a: Box, b: Box) => Math.min(58, 9 + Math.abs(middle(a) - middle(b)) / 7);

function horizontal(link: Link, from: number, to: number, y: number): LinkPath {
  return {
    link,
    shape: 'horizontal',
    path: `M${from} ${y}H${to}`,
    label: { x: (from + to) / 2, y },
    room: Math.abs(to - from),
  };
}

function vertical(link: Link, upper: Box, lower: Box): LinkPath {
  const x = upper.x + upper.width / 2;
  const top = upper.y + upper.height;
  return { link, shape: 'vertical', path: `M${x} ${top}V${lower.y}`, label: { x, y: (top + lower.y) / 2 } };
}

function arc(link: Link, a: Box, b: Box): LinkPath {
  const x = right(a);
  const controlX = x + (bow(a, b) * 4) / 3;
  return {
    link,
    shape: 'arc',
    path: `M${x} ${middle(a)}C${controlX} ${middle(a)} ${controlX} ${middle(b)} ${x} ${middle(b)}`,
    label: { x: x + bow(a, b), y: (middle(a) + middle(b)) / 2 },
  };
}

/** The label stands between the upper GPU's row and the next, where no lead crosses. */
function inLane(link: Link, a: Box, b: Box, lane: number): LinkPath {
  const x = right(a) + GAP.firstLane + lane * GAP.lane;
  return {
    link,
    shape: 'lane',
    path: `M${right(a)} ${middle(a)}H${x}V${middle(b)}H${right(b)}`,
    label: { x, y: Math.min(middle(a), middle(b)) + (a.height + GAP.row) / 2 },
    lane: { x, from: middle(a), to: middle(b) },
  };
}

const isDirectNvlink = ({ kind, ends }: Link) => kind === 'nvlink' && !ends.includes(NVSWITCH);

const boxesAtEnds = ({ ends }: Link, boxes: Box[]) =>
  ends.map((id) => boxes.find(({ part }) => part.id === id)) as [Box, Box];

/** NVLinks between GPUs are arcs, unless those would cross each other or the links to an NVSwitch. */
function directNvlinkPaths(topology: Topology, boxes: Box[]): LinkPath[] {
  const reaches = topology.links.filter(isDirectNvlink).map((link) => {
    const ends = boxesAtEnds(link, boxes);
    return { link, ends, top: Math.min(...ends.map(middle)), bottom: Math.max(...ends.map(middle)) };
  });
  const crowded =
    topology.has(NVSWITCH) || reaches.some((a) => reaches.some((b) => a !== b && overlap(a, b)));
  if (!crowded) return reaches.map(({ link, ends }) => arc(link, ...ends));
  return [...assignLanes(reaches)].map(([{ link, ends }, lane]) => inLane(link, ...ends, lane));
}

function straightPath(link: Link, a: Box, b: Box, linkLength: number): LinkPath | undefined {
  if (b.part.kind === 'node') {
    // Only neighbouring CPUs are joined on the map. A route between others lights each link in between.
    return b.part.index === a.part.index + 1 ? vertical(link, a, b) : undefined;
  }
  if (link.kind !== 'nvlink') return horizontal(link, right(a), b.x, middle(b));
  const gpuFirst = b.part.kind === 'nvswitch';
  const path = gpuFirst
    ? horizontal(link, right(a), b.x, middle(a))
    : horizontal(link, a.x, right(b), middle(b));
  // The labels stand next to the NVSwitch, clear of any lanes.
  return { ...path, label: { x: Math.max(a.x, b.x) - linkLength / 2, y: path.label.y }, room: linkLength };
}

function arrange(topology: Topology, linkLength: number): Layout {
  const boxes = boxesOf(topology, linkLength);
  const direct = directNvlinkPaths(topology, boxes);
  const gpusEnd = Math.max(...boxes.map(right), ...direct.map(({ label }) => label.x + LABEL_WIDTH));
  if (topology.has(NVSWITCH)) boxes.push(nvswitchBox(topology, boxes, gpusEnd + linkLength));
  const straight = topology.links
    .filter((link) => !isDirectNvlink(link))
    .flatMap((link) => straightPath(link, ...boxesAtEnds(link, boxes), linkLength) ?? []);
  return {
    width: Math.max(...boxes.map(right), gpusEnd) + GAP.edge,
    height: Math.max(...boxes.map(({ y, height }) => y + height)) + GAP.edge,
    boxes,
    links: [...straight, ...direct],
  };
}

/**
 * Spare room goes into longer links. A map that needs more than `width` comes out wider, to be scaled down.
 * `leastLinkLength` leaves room for a link's labels.
 */
export function layOut(topology: Topology, width: number, leastLinkLength = GAP.link): Layout {
  const linksInARow = countSwitchLevels(topology) + 1 + Number(topology.has(NVSWITCH));
  const spareWidth = Math.max(0, width - arrange(topology, leastLinkLength).width);
  return arrange(topology, leastLinkLength + spareWidth / linksInARow);
}
