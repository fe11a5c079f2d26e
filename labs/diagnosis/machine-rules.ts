// Rules that need only the machine's description.
import { sum } from '../basics/statistics';
import { formatRate } from '../basics/units';
import { allGpus, canPeer } from '../machine/abilities';
import { pairsOf } from '../machine/path-classes';
import { peerRisk } from '../machine/peer-risk';
import { gpuId } from '../machine/topology';
import type { Rule } from './evidence';
import { linkFindings } from './link-findings';
import { managedFindings } from './run-findings';

const gpuList = (gpus: number[]) => `GPU${gpus.length > 1 ? 's' : ''} ${gpus.join(', ')}`;

const links: Rule = ({ topology }) => linkFindings(topology, topology.links);

const restingLinks: Rule = ({ topology: { machine } }) => {
  const resting = allGpus(machine).filter((gpu) => machine.gpus[gpu]?.link?.idleGeneration);
  const message = `${gpuList(resting)}: the link slows down at rest, and rose again under load.`;
  return resting.length > 0 ? [{ code: 'idle-link', severity: 'info', message }] : [];
};

const sharedUplinks: Rule = ({ topology }) => {
  const ceilingOf = (gpu: number) => topology.links.find(({ id }) => id === gpuId(gpu))?.ceiling ?? 0;
  const full = topology
    .sharedLinks(allGpus(topology.machine))
    .filter(({ link, users }) => sum(users.map(ceilingOf)) > (link.ceiling ?? Infinity));
  const message = full
    .map(
      ({ link, users }) =>
        `${gpuList(users)} share ${formatRate(link.ceiling ?? 0)}, from ${topology.linkName(link)}.`,
    )
    .join(' ');
  return full.length > 0
    ? [{ code: 'shared-uplink', severity: 'info', message, parts: full.map(({ link }) => link.id) }]
    : [];
};

const sockets: Rule = ({ topology }) => {
  const { machine } = topology;
  const nodes = machine.nodes.flatMap((_, node) => {
    const near = allGpus(machine).filter((gpu) => topology.nodeOf(gpu) === node);
    return near.length > 0 ? `${gpuList(near)} on node ${topology.nodeNumber(node)}` : [];
  });
  const message = `The machine has ${machine.nodes.length} NUMA nodes, with ${nodes.join(' and ')}.`;
  return machine.nodes.length > 1 ? [{ code: 'remote-numa', severity: 'info', message }] : [];
};

const iommu: Rule = ({ topology: { machine } }) => {
  const message =
    "The GPUs' IOMMU group is of a translating type, and the driver offers them peer access over PCIe.";
  return peerRisk(machine, allGpus(machine))
    ? [{ code: 'iommu-translating', severity: 'warning', message }]
    : [];
};

const acs: Rule = ({ topology }) =>
  topology.machine.switches.flatMap(({ id, acsRedirect }) => {
    const below = allGpus(topology.machine).filter((gpu) => topology.ancestry(gpuId(gpu)).includes(id));
    if (!acsRedirect || !pairsOf(below).some(([a, b]) => canPeer(topology.machine, a, b))) return [];
    const message = `${topology.part(id).name} redirects peer requests upwards, and ${gpuList(below)} are peers under it.`;
    return { code: 'acs-redirect', severity: 'warning', message, parts: [id] };
  });

/** On Linux it takes a process that uses both GPUs, so there it is only worth knowing. */
const managedMemory: Rule = ({ topology: { machine } }) =>
  managedFindings(machine, allGpus(machine)).map((finding) =>
    (machine.system.os ?? 'linux') === 'linux' ? { ...finding, severity: 'info' } : finding,
  );

export const MACHINE_RULES = [links, restingLinks, sharedUplinks, sockets, iommu, acs, managedMemory];
