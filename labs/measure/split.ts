import { range } from '../basics/lists';

/** Consecutive items. */
export interface Share {
  start: number;
  count: number;
}

const LONGEST_LAUNCH_MICROSECONDS = 20_000;

/** Divides items as evenly as whole granules allow. Any odd ones go to the last share. */
export function splitEvenly(total: number, shares: number, granule = 1): Share[] {
  const granules = Math.floor(total / granule);
  const startOf = (share: number) =>
    share === shares ? total : Math.floor((granules * share) / shares) * granule;
  return range(shares).map((share) => ({
    start: startOf(share),
    count: startOf(share + 1) - startOf(share),
  }));
}

/** Divides items so that no launch holds a GPU for long, however slow that is. */
export function splitIntoLaunches(total: number, microsecondsEach: number, least = 1024): Share[] {
  if (total * microsecondsEach <= LONGEST_LAUNCH_MICROSECONDS) return [{ start: 0, count: total }];
  const perLaunch = Math.max(
    least,
    2 ** Math.floor(Math.log2(LONGEST_LAUNCH_MICROSECONDS / microsecondsEach)),
  );
  return range(Math.ceil(total / perLaunch)).map((index) => ({
    start: index * perLaunch,
    count: Math.min(perLaunch, total - index * perLaunch),
  }));
}
