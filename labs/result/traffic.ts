// What a run's map shows: the measurements that it puts forward, and the routes that its bytes took.
import type { Topology } from '../machine/topology';
import { crossesALink } from './flows';
import type { Measurement, Result, RouteEnds } from './result';

export type Routed = Measurement & { route: RouteEnds };

export const isRate = ({ unit }: Measurement) => unit === 'GB/s';
export const ranTogether = ({ labels }: Measurement) => labels.company === 'together';
export const isOnMap = (route: RouteEnds, topology: Topology) =>
  Object.values(route).every((id) => topology.has(id));

const keyOf = ({ from, via, to }: RouteEnds) => `${from} ${via} ${to}`;

/** Wrong data comes first, then rates from the best down, and then the rest. */
function bestFirst(a: Measurement, b: Measurement): number {
  const wrongFirst = Number(b.value === null) - Number(a.value === null);
  return wrongFirst || Number(isRate(b)) - Number(isRate(a)) || (b.value ?? 0) - (a.value ?? 0);
}

/** One measurement for each route: the one that the run puts forward, or else the best. A rate goes before a time. */
export function mappedRows({ measurements, featured, routes }: Result, topology: Topology): Routed[] {
  if (routes) return [];
  const isRouted = (row?: Measurement): row is Routed => Boolean(row?.route && isOnMap(row.route, topology));
  const ranked = measurements.filter(isRouted).sort(bestFirst);
  const bestOn = ({ route }: Routed) => ranked.find((other) => keyOf(other.route) === keyOf(route));
  if (!featured) return measurements.filter(isRouted).filter((row) => bestOn(row) === row);
  return featured
    .map((index) => measurements[index])
    .filter(isRouted)
    .map((row) => (isRate(row) || row.value === null ? row : (bestOn(row) ?? row)));
}

/** The routes of a run that has no measurement for each. A timeline knows them better than the run's own list. */
export function routesOfWholeRun({ routes, timelines }: Result, topology: Topology): RouteEnds[] {
  if (!routes) return [];
  const traced =
    timelines
      ?.at(-1)
      ?.spans.map(({ route }) => route)
      .filter(crossesALink) ?? [];
  const taken = traced.length > 0 ? traced : routes;
  const distinct = new Map(taken.map((route) => [keyOf(route), route]));
  return [...distinct.values()].filter((route) => isOnMap(route, topology));
}
