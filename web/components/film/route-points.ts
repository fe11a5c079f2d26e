// The path of a dot across the map, as points that are evenly spaced in time. Where they crowd, dots queue.
import { at, range } from '../../../labs/basics/lists';
import { sum } from '../../../labs/basics/statistics';
import type { Hop, Link } from '../../../labs/machine/topology';

/** As in traffic.wgsl. */
const POINTS = 96;
const PER_HOP = 8;
/** At a full link, this share of a journey is spent at its entrance. */
const LONGEST_WAIT = 0.3;
/** Each direction keeps to its own side of a line. */
const LANE = 3;

export type Point = [x: number, y: number];

/** `tracks` finds the drawn line of a link. `fullness`, from 0 to 1, is that of the narrowest. */
export function routePoints(
  hops: Hop[],
  tracks: (link: Link) => SVGPathElement | null,
  narrowest: Link | undefined,
  fullness: number,
): number[] {
  const points: Point[] = [];
  let door = -1;
  for (const { link, from } of hops) {
    const track = tracks(link);
    if (!track) continue;
    const forward = from === link.ends[0];
    const along = range(PER_HOP + 1).map((step): Point => {
      const { x, y } = track.getPointAtLength(
        (track.getTotalLength() * (forward ? step : PER_HOP - step)) / PER_HOP,
      );
      return [x, y + (forward ? -LANE : LANE)];
    });
    // Between two lines it goes through the box that joins them.
    const last = points.at(-1);
    const next = at(along, 0);
    if (last) {
      const middle = last[0] === next[0] ? last[0] + (forward ? -10 : 10) : (last[0] + next[0]) / 2;
      points.push([middle, last[1]], [middle, next[1]]);
    } else points.push([next[0] + (forward ? -12 : 12), next[1]]);
    if (link === narrowest && door < 0) door = points.length;
    points.push(...along);
  }
  if (points.length < 2) return range(4 * POINTS).map(() => -100);

  const lengths = points.map(([x, y], index) =>
    index ? Math.hypot(x - at(points, index - 1)[0], y - at(points, index - 1)[1]) : 0,
  );
  const whole = sum(lengths);
  const wait = door < 0 ? 0 : LONGEST_WAIT * fullness;
  let time = 0;
  const times = lengths.map(
    (length, index) => (time += ((1 - wait) * length) / whole + (index === door ? wait : 0)),
  );

  return range(POINTS).flatMap((step) => {
    const moment = Math.min(time, step / (POINTS - 1));
    const index = Math.max(
      1,
      times.findIndex((reached) => reached >= moment),
    );
    const share = (moment - at(times, index - 1)) / (at(times, index) - at(times, index - 1) || 1);
    const [x1, y1] = at(points, index - 1);
    const [x2, y2] = at(points, index);
    return [
      x1 + share * (x2 - x1),
      y1 + share * (y2 - y1),
      index === door ? fullness * (1 - 0.8 * share) : 0,
      0,
    ];
  });
}
