// How full a link was, and what limited a run, in words.
import { unique } from '../../../labs/basics/lists';
import { formatRate } from '../../../labs/basics/units';
import { isAssumed } from '../../../labs/machine/assumed-links';
import type { Topology } from '../../../labs/machine/topology';
import type { Limit } from '../../../labs/result/limit';
import { isAbove, type LinkLoad } from '../../../labs/result/link-loads';

/** "26.4 GB/s, 84% of its ceiling". */
export function describeLoad(
  topology: Topology,
  { link, load, copies, ceiling, forwarded }: LinkLoad,
): string {
  // Copies that took turns each have a rate of their own, and those add up to more than the link ever carried.
  if (copies > 1 && isAbove(load, ceiling)) return `${copies} copies that take turns on it`;
  const percent = (100 * load) / ceiling;
  const share = percent < 1 ? 'under 1%' : `${Math.round(percent)}%`;
  const whole = forwarded
    ? `the ${formatRate(ceiling)} that the CPUs forward between peers`
    : `its ${isAssumed(topology, link) ? 'assumed ' : ''}ceiling`;
  return `${formatRate(load)}, ${share} of ${whole}`;
}

export function describeLimit(topology: Topology, { links, fullest, averaged, someUnknown }: Limit): string {
  const carried = (load: LinkLoad) =>
    `${averaged ? 'averaged' : 'carried'} ${describeLoad(topology, load)}${averaged ? ', over one pass' : ''}`;
  const name = ({ link }: LinkLoad) => topology.linkName(link);
  const doubt = someUnknown ? ' Not every link on the way has a known ceiling.' : '';
  if (links.length === 0)
    return `No link is outlined as the limit. The fullest, ${name(fullest)}, ${carried(fullest)}.${doubt}`;
  const clauses = unique(links.map(carried)).map((text) => {
    const names = links.filter((load) => carried(load) === text).map(name);
    return `${names.join(', ')}, ${names.length > 1 ? 'each of which' : 'which'} ${text}`;
  });
  return `${links.length > 1 ? 'The limits' : 'The limit'}, outlined: ${clauses.join('; ')}.${doubt}`;
}
