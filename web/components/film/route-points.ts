// The route of a dot across the map, as points that are evenly spaced in time. Where they crowd, dots queue.
import { at, range } from '../../../labs/basics/lists';
import { sum } from '../../../labs/basics/statistics';
import type { Hop, Link } from '../../../labs/machine/topology';

/** As in traffic.wgsl. */
const POINTS = 96;
const PER_HOP = 8;
/** At a full link, this share of a journey is spent at its entrance. */
const LONGEST_WAIT = 0.3;
/** Each direction keeps to its own side of a link. */
const LANE = 3;
const OUT_OF_SIGHT = -100;

type Point = [x: number, y: number];

/** Finds the path that the map has drawn for a link. */
type TrackOf = (link: Link) => SVGPathElement | null;

interface Outline {
  points: Point[];
  /** The index of the point at the entrance of the fullest link, if that link is drawn. */
  entrance?: number;
}

function pointsAlong(track: SVGPathElement, forward: boolean): Point[] {
  return range(PER_HOP + 1).map((index) => {
    const { x, y } = track.getPointAtLength(
      (track.getTotalLength() * (forward ? index : PER_HOP - index)) / PER_HOP,
    );
    return [x, y + (forward ? -LANE : LANE)];
  });
}

/** The points inside the box that a dot crosses before it enters a link: from the last link, or from its source. */
function pointsInBox(last: Point | undefined, [nextX, nextY]: Point, forward: boolean): Point[] {
  const inwards = forward ? -1 : 1;
  if (!last) return [[nextX + 12 * inwards, nextY]];
  const [lastX, lastY] = last;
  const turnX = lastX === nextX ? lastX + 10 * inwards : (lastX + nextX) / 2;
  return [
    [turnX, lastY],
    [turnX, nextY],
  ];
}

function outlineOf(hops: Hop[], trackOf: TrackOf, fullest?: Link): Outline {
  const points: Point[] = [];
  let entrance: number | undefined;
  for (const { link, from } of hops) {
    const track = trackOf(link);
    if (!track) continue;
    const forward = from === link.ends[0];
    const along = pointsAlong(track, forward);
    points.push(...pointsInBox(points.at(-1), at(along, 0), forward));
    if (link === fullest) entrance ??= points.length;
    points.push(...along);
  }
  return { points, entrance };
}

/** When a dot reaches each point, as a share of its journey. */
function arrivalTimes({ points, entrance }: Outline, fullness: number): number[] {
  const lengths = points.map(([x, y], index) => {
    if (index === 0) return 0;
    const [previousX, previousY] = at(points, index - 1);
    return Math.hypot(x - previousX, y - previousY);
  });
  const whole = sum(lengths);
  const wait = entrance === undefined ? 0 : LONGEST_WAIT * fullness;
  let time = 0;
  return lengths.map((length, index) => {
    time += ((1 - wait) * length) / whole + (index === entrance ? wait : 0);
    return time;
  });
}

/**
 * Gives four numbers for each point: x, y, how much of a queue stands there, and padding.
 * `fullness`, from 0 to 1, is that of the fullest link.
 */
export function routePoints(
  hops: Hop[],
  trackOf: TrackOf,
  fullest: Link | undefined,
  fullness: number,
): number[] {
  const outline = outlineOf(hops, trackOf, fullest);
  const { points, entrance } = outline;
  if (points.length < 2) return range(4 * POINTS).map(() => OUT_OF_SIGHT);
  const times = arrivalTimes(outline, fullness);

  return range(POINTS).flatMap((index) => {
    const time = Math.min(at(times, -1), index / (POINTS - 1));
    const firstNotPassed = times.findIndex((arrival) => arrival >= time);
    const next = Math.max(1, firstNotPassed);
    const share = (time - at(times, next - 1)) / (at(times, next) - at(times, next - 1) || 1);
    const [x1, y1] = at(points, next - 1);
    const [x2, y2] = at(points, next);
    const queue = next === entrance ? fullness * (1 - 0.8 * share) : 0;
    return [x1 + share * (x2 - x1), y1 + share * (y2 - y1), queue, 0];
  });
}
