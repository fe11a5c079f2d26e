// A run's copies as flows in time, for a picture of its traffic.
import { gigabytesPerSecond } from '../basics/units';
import type { Measurement, Result, RouteEnds, Span } from './result';

/** Microseconds and bytes. */
export interface Flow {
  route: RouteEnds;
  start: number;
  end: number;
  bytes: number;
}

export const crossesALink = (route?: RouteEnds): route is RouteEnds =>
  Boolean(route && (route.from !== route.to || route.via));
const MAX_IN_TURN = 12;

/** A staged copy is two routes on the map. */
export const legsOf = ({ from, to, via }: RouteEnds) =>
  via
    ? [
        { from, to: via },
        { from: via, to },
      ]
    : [{ from, to }];

export const rateOf = ({ bytes, start, end }: Flow) => gigabytesPerSecond(bytes, end - start);

/** The last timeline's copies, or failing that one copy for each verified rate. */
export function flowsOf({ timelines, measurements, status }: Result): Flow[] {
  // A timeline does not say which copies arrived wrong, and wrong data gets no speed.
  const timed = status === 'ok' ? flowsInTimeline(timelines?.at(-1)?.spans ?? []) : [];
  return timed.length > 0 ? timed : flowsFromRates(measurements);
}

export function flowsInTimeline(spans: Span[]): Flow[] {
  return spans.flatMap(({ route, bytes, start, end }) =>
    crossesALink(route) && bytes && end > start ? { route, bytes, start, end } : [],
  );
}

/** The copies of the largest size. Each starts after all before it, unless they were measured together. */
function flowsFromRates(measurements: Measurement[]): Flow[] {
  const rates = measurements.flatMap(({ unit, value, route, labels }) => {
    if (unit !== 'GB/s' || !value || !crossesALink(route) || !labels.size) return [];
    return { route, rate: value, size: labels.size, together: labels.company === 'together' };
  });
  const bytes = Math.max(...rates.map(({ size }) => Number(size)));

  const flows: Flow[] = [];
  let start = 0;
  let lastWasTogether = false;
  for (const { route, rate, together } of rates.filter(({ size }) => size === bytes)) {
    if (!together || !lastWasTogether) start = Math.max(0, ...flows.map(({ end }) => end));
    lastWasTogether = together;
    if (together || flows.length < MAX_IN_TURN)
      flows.push({ route, bytes, start, end: start + bytes / rate / 1000 });
  }
  return flows;
}
