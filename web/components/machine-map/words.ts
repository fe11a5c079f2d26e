import { formatRate } from '../../../labs/basics/units';
import { pcieName } from '../../../labs/machine/pcie';
import type { Link, Topology } from '../../../labs/machine/topology';

/** What is written beside a link on the map. */
export function linkLabel({ kind, pcie, nvlinks }: Link): string {
  if (kind === 'pcie') return pcie ? pcieName(pcie) : 'unknown';
  if (kind === 'nvlink') return `NV${nvlinks}`;
  return kind === 'socket' ? 'socket link' : '';
}

export function linkKind({ kind, pcie, nvlinks }: Link): string {
  if (kind === 'pcie') return pcie ? `PCIe ${pcieName(pcie)}` : 'PCIe, speed unknown';
  if (kind === 'nvlink') return `NVLink ×${nvlinks}`;
  return kind === 'socket' ? 'the link between sockets' : 'inside the CPU';
}

export function describeLink(topology: Topology, link: Link): string {
  return `${topology.linkName(link)} (${linkKind(link)}${link.ceiling ? `, ${formatRate(link.ceiling)}` : ''})`;
}

export function describeMap(topology: Topology): string {
  const links = topology.links.filter(({ kind }) => kind !== 'on-chip');
  return `Map of ${topology.machine.name}. ${links.map((link) => describeLink(topology, link)).join('. ')}.`;
}
