// Which links limited a run, judged by how full its own copies made them.
import { unique } from '../basics/lists';
import { sum } from '../basics/statistics';
import { gigabytesPerSecond } from '../basics/units';
import type { Topology } from '../machine/topology';
import { flowsInTimeline } from './flows';
import {
  ceilingsAgree,
  FULL_FROM,
  fullestOn,
  hopsOf,
  isAbove,
  linkLoads,
  type Copy,
  type LinkLoad,
} from './link-loads';
import type { Result, Span } from './result';
import { isOnMap, isRate, mappedRows, ranTogether, type Routed } from './traffic';

export interface Limit {
  /** The links that limited the run, fullest first. There may be none. */
  links: LinkLoad[];
  /** The fullest link, whether or not it was a limit. */
  fullest: LinkLoad;
  /** The loads are averages over a whole pass of a job, kernels and waits included. */
  averaged: boolean;
  /** Some link on the routes has no known ceiling, and may have been fuller. */
  someUnknown: boolean;
}

/** The legs of a staged copy wait for each other, so even a link that limits it stands idle some of the time. */
const STAGED_FULL_FROM = 0.9 * FULL_FROM;
/** The share of a job's time for which a link must be busy to be its limit. */
const BUSY_FROM = 0.5;

const fullestFirst = (a: LinkLoad, b: LinkLoad) => b.fullness - a.fullness;

const oncePerLink = (loads: LinkLoad[]) =>
  loads.filter((load, index) => loads.findIndex(({ link }) => link === load.link) === index);

function crossUnknownLink(topology: Topology, copies: Copy[]): boolean {
  const hops = copies.flatMap(({ route }) => hopsOf(topology, route));
  return hops.some(({ link }) => link.kind !== 'on-chip' && link.ceiling === undefined);
}

/** Each copy was limited by the fullest link on its route, if that was full while it ran. */
function limitOfRates(topology: Topology, rows: Routed[]): Limit | undefined {
  const copies = rows
    .filter(isRate)
    .flatMap((row) => (row.value ? { route: row.route, rate: row.value, together: ranTogether(row) } : []));
  const sharedLoads = linkLoads(
    topology,
    copies.filter(({ together }) => together),
  );

  const loads: LinkLoad[] = [];
  const links: LinkLoad[] = [];
  for (const copy of copies) {
    const load = fullestOn(topology, copy.route, copy.together ? sharedLoads : linkLoads(topology, [copy]));
    if (!load) continue;
    loads.push(load);
    // A link that one copy outran is not what the machine says it is, and so explains nothing.
    if (isAbove(copy.rate, load.ceiling)) continue;
    if (load.fullness >= (copy.route.via ? STAGED_FULL_FROM : FULL_FROM)) links.push(load);
  }

  const [fullest] = loads.sort(fullestFirst);
  if (!fullest) return undefined;
  return {
    links: oncePerLink(links.sort(fullestFirst)),
    fullest,
    averaged: false,
    someUnknown: crossUnknownLink(topology, copies),
  };
}

/** Microseconds that the busiest lane spent in kernels. */
function longestComputing(spans: Span[]): number {
  const kernels = spans.filter(({ kind }) => kind === 'kernel');
  const timeIn = (lane: string) =>
    sum(kernels.filter((span) => span.lane === lane).map(({ start, end }) => end - start));
  return Math.max(0, ...unique(kernels.map(({ lane }) => lane)).map(timeIn));
}

/** A link limited a job if it was busy for much of a traced pass, and for longer than any device computed. */
function limitOfJob(topology: Topology, { timelines, findings }: Result): Limit | undefined {
  const spans = timelines?.at(-1)?.spans ?? [];
  const duration = Math.max(...spans.map(({ end }) => end));
  const copies = flowsInTimeline(spans)
    .filter(({ route }) => isOnMap(route, topology))
    .map(({ route, bytes }) => ({ route, rate: gigabytesPerSecond(bytes, duration) }));
  const loads = linkLoads(topology, copies);
  const [fullest] = loads;
  if (!fullest) return undefined;

  // Averaged over the pass, a link's fullness is the share of the time that it needs for its bytes.
  const busyForLong = fullest.fullness >= BUSY_FROM || findings.some(({ code }) => code === 'bus-bound');
  const outlastsKernels = fullest.fullness > longestComputing(spans) / duration;
  const limited = busyForLong && outlastsKernels && !isAbove(fullest.load, fullest.ceiling);
  // Round a ring of equal links, no one of them is more to blame than the rest.
  const asFull = copies
    .flatMap(({ route }) => fullestOn(topology, route, loads) ?? [])
    .filter(({ fullness }) => !isAbove(fullest.fullness, fullness));
  return {
    links: limited ? oncePerLink(asFull.sort(fullestFirst)) : [],
    fullest,
    averaged: true,
    someUnknown: crossUnknownLink(topology, copies),
  };
}

/** Gives nothing where the run has no verified rate to judge by, or no known ceiling to judge it against. */
export function limitOf(result: Result, topology: Topology): Limit | undefined {
  if (!ceilingsAgree(result, topology)) return undefined;
  if (!result.routes) return limitOfRates(topology, mappedRows(result, topology));
  return result.status === 'ok' ? limitOfJob(topology, result) : undefined;
}
