import { formatRate } from '../../../labs/basics/units';
import { linkName } from '../../../labs/machine/pcie';
import type { Link, Topology } from '../../../labs/machine/topology';

/** What is written on a line of the map. */
export function linkLabel({ kind, pcie: link, nvlinks }: Link): string {
  if (kind === 'pcie') return link ? linkName(link) : 'unknown';
  return kind === 'nvlink' ? `NV${nvlinks}` : kind === 'socket' ? 'socket link' : '';
}

export function linkKind({ kind, pcie: link, nvlinks }: Link): string {
  if (kind === 'pcie') return link ? `PCIe ${linkName(link)}` : 'PCIe, speed unknown';
  return kind === 'nvlink'
    ? `NVLink ×${nvlinks}`
    : kind === 'socket'
      ? 'the link between sockets'
      : 'inside the CPU';
}

export function describeLink(topology: Topology, link: Link): string {
  return `${topology.linkName(link)} (${linkKind(link)}${link.ceiling ? `, ${formatRate(link.ceiling)}` : ''})`;
}

export function describeMap(topology: Topology): string {
  const links = topology.links.filter(({ kind }) => kind !== 'on-chip');
  return `Map of ${topology.machine.name}. ${links.map((link) => describeLink(topology, link)).join('. ')}.`;
}
