// Which shared link limited the copies of the shared-uplink experiment.
import { sum } from '../basics/statistics';
import type { Link, Topology } from '../machine/topology';
import type { Readings } from './readings';

/** A link is overloaded if the rates of its GPUs alone add up to more than this share of its ceiling. */
const OVERLOADED_ABOVE = 0.9;

/** Several links may be overloaded. The one that limits the copies is the fullest while all GPUs are copying. */
export function fullestSharedLink(
  readings: Readings,
  topology: Topology,
  gpus: number[],
  direction: string,
): { link: Link; users: number[] } | undefined {
  const totalRate = (users: number[], company: 'alone' | 'together') =>
    sum(users.map((gpu) => readings.find(direction, { gpu, company })?.value ?? 0));
  const ceilingOf = (link: Link) => link.ceiling ?? Infinity;

  const [fullest] = topology
    .sharedLinks(gpus)
    .filter(({ link, users }) => totalRate(users, 'alone') > ceilingOf(link) * OVERLOADED_ABOVE)
    .map(({ link, users }) => ({ link, users, fullness: totalRate(users, 'together') / ceilingOf(link) }))
    .sort((a, b) => b.fullness - a.fullness);
  return fullest;
}
