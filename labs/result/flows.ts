// A run's copies as flows in time, for a picture of its traffic.
import { gigabytesPerSecond } from '../basics/units';
import type { Result, RouteEnds } from './result';

/** Microseconds and bytes. */
export interface Flow {
  route: RouteEnds;
  start: number;
  end: number;
  bytes: number;
}

const crosses = (route?: RouteEnds): route is RouteEnds =>
  Boolean(route && (route.from !== route.to || route.via));
const MOST_IN_TURN = 12;

/** A staged copy is two routes on the map. */
export const legsOf = ({ from, to, via }: RouteEnds) =>
  via
    ? [
        { from, to: via },
        { from: via, to },
      ]
    : [{ from, to }];

export const rateOf = ({ bytes, start, end }: Flow) => gigabytesPerSecond(bytes, end - start);

/** The last timeline's copies. Failing that, one copy for each verified rate, in turn unless they ran together. */
export function flowsOf({ timelines, measurements }: Result): Flow[] {
  const timed = timelines
    ?.at(-1)
    ?.spans.flatMap(({ route, bytes, start, end }) =>
      crosses(route) && bytes && end > start ? { route, bytes, start, end } : [],
    );
  if (timed?.length) return timed;

  const rates = measurements.filter(
    ({ unit, value, route, labels }) => unit === 'GB/s' && value && crosses(route) && labels.size,
  );
  const bytes = Math.max(...rates.map(({ labels }) => Number(labels.size)));
  const flows: Flow[] = [];
  let start = 0;
  let together = false;
  for (const { route, value, labels } of rates.filter((row) => row.labels.size === bytes)) {
    if (!(together && labels.company === 'together')) start = Math.max(0, ...flows.map(({ end }) => end));
    together = labels.company === 'together';
    if (route && value && (together || flows.length < MOST_IN_TURN))
      flows.push({ route, bytes, start, end: start + bytes / value / 1000 });
  }
  return flows;
}
