// The findings of a run that came to its end.
import { unique } from '../basics/lists';
import { sum } from '../basics/statistics';
import { formatQuantity, formatRate } from '../basics/units';
import { allGpus } from '../machine/abilities';
import { pairsOf } from '../machine/path-classes';
import { nodeId, type Topology } from '../machine/topology';
import { peerAccessClaimed, refusalOf } from '../measure/claims';
import { fullestSharedLink } from '../result/fullest-link';
import type { Reading, Readings } from '../result/readings';
import type { Curve, Finding, Result } from '../result/result';
import { clockFindings } from './clock-findings';
import { linkFindings } from './link-findings';
import { claimFindings, roadFindings } from './peer-findings';
import { managedFindings } from './run-findings';

interface FinishedRun {
  experiment: string;
  params: Record<string, unknown>;
  readings: Readings;
  facts: Result['facts'];
  outcome: string;
  curve?: Curve;
  topology: Topology;
}

/** A shorter copy is mostly latency, which moving fewer bytes would not cure. */
const BULKY_COPY_MICROSECONDS = 30;

function busBound({ facts, curve, readings }: FinishedRun): Finding[] {
  const { devices, efficiency, transferShare } = facts;
  if (!curve || !devices || !efficiency || !transferShare) return [];
  const copies = readings.notebook.timelines?.[0]?.spans.filter(({ kind }) => kind === 'copy') ?? [];
  const bulky = sum(copies.map(({ start, end }) => end - start)) > copies.length * BULKY_COPY_MICROSECONDS;
  if (efficiency.value >= 70 || transferShare.value <= 20 || !bulky) return [];
  const message = `On ${devices.value} ${curve.noun}, ${Math.round(transferShare.value)}% of the time goes on copies. The bus is the limit, and not the GPUs: move fewer bytes.`;
  return [{ code: 'bus-bound', severity: 'info', message }];
}

function ofExperiment({ experiment, params, readings, facts, outcome, topology }: FinishedRun): Finding[] {
  const { machine } = topology;
  const gpu = Number(params.gpu);
  const gpus = params.gpus as number[];
  const compare = (direct: Reading[], name: string, stagedLabels = {}) =>
    roadFindings(
      direct.map(({ labels, value }) => {
        const ends = { from: Number(labels.from), to: Number(labels.to) };
        return { ...ends, direct: value, staged: readings.find(name, { ...stagedLabels, ...ends })?.value };
      }),
    );

  if (experiment === 'migration' || experiment === 'placement') return managedFindings(machine, [gpu]);
  if (experiment === 'frame-loop' && params.memory === 'managed')
    return managedFindings(machine, params.wakeOthers ? allGpus(machine) : [gpu]);
  if (experiment === 'peer-verify')
    return compare(readings.all('direct', { path: 'engine-write' }), 'staged');
  if (experiment === 'peer-matrix') {
    const direct = readings.all('one-way', { road: 'direct' }).sort((a, b) => a.value - b.value);
    return compare(direct, 'one-way', { road: 'staged' });
  }
  if (experiment === 'peer-access') {
    const refused = pairsOf(gpus).filter(([a, b]) => !peerAccessClaimed(readings, a, b));
    const reasons = unique(refused.map(([a, b]) => refusalOf(readings, a, b).text)).join('; ');
    return claimFindings(gpus, (a, b) => peerAccessClaimed(readings, a, b), reasons);
  }
  if (experiment === 'shared-uplink' && outcome === 'share-a-link') {
    const full = fullestSharedLink(readings, topology, gpus, String(params.direction));
    if (!full?.link.ceiling) return [];
    const message =
      `GPUs ${full.users.join(', ')} all reach the CPU through one link, ${topology.linkName(full.link)}, ` +
      `and share its ${formatRate(full.link.ceiling)}.`;
    return [{ code: 'shared-uplink', severity: 'info', message }];
  }
  if (experiment === 'numa' && outcome === 'far-slower' && facts.shareKept) {
    const near = topology.part(nodeId(topology.nodeOf(gpu))).name;
    const message =
      `From the far node, copies for GPU ${gpu} keep ${formatQuantity(facts.shareKept)} of ` +
      `their rate. Bind its process to ${near} before it allocates.`;
    return [{ code: 'remote-numa', severity: 'info', message }];
  }
  if (experiment === 'link-state') {
    const links = topology.hostRoute(gpu).hops.map(({ link }) => link);
    const findings = linkFindings(topology, links);
    const { restingSpeed, loadedSpeed } = facts;
    if (restingSpeed && loadedSpeed && restingSpeed.value < loadedSpeed.value) {
      const message = `GPU ${gpu}'s link slows down at rest to save power. That is no fault.`;
      findings.push({ code: 'idle-link', severity: 'info', message });
    }
    return findings;
  }
  return [];
}

export const finishedRunFindings = (run: FinishedRun): Finding[] => [
  ...clockFindings(run.readings.notebook.sensors ?? [], run.topology.machine),
  ...busBound(run),
  ...ofExperiment(run),
];
