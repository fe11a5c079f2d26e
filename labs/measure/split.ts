import { range } from '../basics/lists';

export interface Share {
  start: number;
  count: number;
}

const LAUNCH_MICROSECONDS = 20_000;

/** Divides things as evenly as whole granules allow. Any odd ones go to the last share. */
export function splitEvenly(total: number, ways: number, granule = 1): Share[] {
  const edge = (way: number) =>
    way === ways ? total : Math.floor((Math.floor(total / granule) * way) / ways) * granule;
  return range(ways).map((way) => ({ start: edge(way), count: edge(way + 1) - edge(way) }));
}

/** Divides work so that no launch holds a GPU for long, however slow that is. */
export function splitIntoLaunches(total: number, microsecondsEach: number, least = 1024): Share[] {
  if (total * microsecondsEach <= LAUNCH_MICROSECONDS) return [{ start: 0, count: total }];
  const most = Math.max(least, 2 ** Math.floor(Math.log2(LAUNCH_MICROSECONDS / microsecondsEach)));
  return range(Math.ceil(total / most)).map((index) => ({
    start: index * most,
    count: Math.min(most, total - index * most),
  }));
}
