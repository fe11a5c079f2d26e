// What other tools' figures say. They were not checked here, so the rules claim less than the doctor's.
import { range } from '../basics/lists';
import { formatRate, MiB } from '../basics/units';
import { claimFindings, roadFindings, type TwoRoads } from '../diagnosis/peer-findings';
import { REFUSAL_TEXT } from '../machine/abilities';
import { linkCeiling, linkName } from '../machine/pcie';
import type { Finding, Measurement } from '../result/result';
import { lookUpCard } from './catalogue';
import type { Merged } from './merge';
import type { ParsedOutput } from './parsed-output';

/** Even a staged copy reaches two thirds of a healthy link. */
const FAR_BELOW = 1 / 3;

function twoRoads(merged: Merged) {
  const oneWay = merged.measurements.filter(
    ({ name, labels }) => name === 'one-way' && labels.operation === 'write',
  );
  const staged = new Map(
    oneWay
      .filter(({ labels }) => labels.access === 'off')
      .map(({ labels, value }) => [`${labels.from} ${labels.to}`, value ?? undefined]),
  );
  return oneWay
    .filter(({ labels }) => labels.access === 'on')
    .map(({ labels, value }) => ({
      from: Number(labels.from),
      to: Number(labels.to),
      direct: value ?? undefined,
      staged: staged.get(`${labels.from} ${labels.to}`),
    }))
    .filter(({ from, to }) => merged.claimed(from, to) !== false);
}

function unverified(merged: Merged, roads: TwoRoads[], sightings: ParsedOutput[]): Finding[] {
  const fast = roads.filter(
    ({ from, to, direct = 0, staged = Infinity }) => merged.claimed(from, to) ?? direct > 1.1 * staged,
  );
  const checked = sightings.some(
    ({ verified, findings }) => verified || findings?.some(({ code }) => code === 'corrupt-transfer'),
  );
  if (fast.length === 0 || checked) return [];
  const message = `With peer access on, copies seem to reach ${formatRate(Math.max(...fast.map(({ direct = 0 }) => direct)))}, and the text holds no check of their data.`;
  return [{ code: 'unverified-speed', severity: 'info', message }];
}

/** A large, one-way copy across a link. Small collectives are limited by latency instead. */
const fillsALink = ({ name, labels }: Measurement) =>
  name === 'bus-bandwidth'
    ? Number(labels.size) >= 16 * MiB
    : /^(one-way|peer-copy|(host_to_device|device_to_host)_memcpy_ce)$/.test(name) &&
      labels.operation !== 'read';

/** Judged by each tool's best figure, so that one slow road does not speak for all. */
function belowExpected({ gpus, measurements }: Merged): Finding[] {
  const links = gpus.map(({ name, pciName, link }) => link ?? lookUpCard(name ?? pciName).link);
  const [narrowest] = links.flatMap((link) => link ?? []).sort((a, b) => linkCeiling(a) - linkCeiling(b));
  if (!narrowest || links.includes(undefined)) return [];
  const best = new Map<unknown, Measurement>();
  for (const row of measurements.filter(fillsALink)) {
    if ((row.value ?? 0) > (best.get(row.labels.format)?.value ?? 0)) best.set(row.labels.format, row);
  }
  return [...best.values()].flatMap(({ value, labels }): Finding[] => {
    if (value === null || value >= FAR_BELOW * linkCeiling(narrowest)) return [];
    const whose = gpus.every(({ link }) => link) ? 'links are' : 'usual link is';
    const message = `The best large transfer in ${labels.format} is ${formatRate(value)}. These GPUs' ${whose} PCIe ${linkName(narrowest)}, with a ceiling of ${formatRate(linkCeiling(narrowest))}.`;
    return [{ code: 'below-expected', severity: 'warning', message }];
  });
}

export function importFindings(merged: Merged, sightings: ParsedOutput[]): Finding[] {
  const refusal = sightings.find((sighting) => sighting.refusal)?.refusal;
  const roads = twoRoads(merged);
  return [
    ...sightings.flatMap(({ findings = [] }) => findings),
    ...claimFindings(
      range(merged.gpus.length),
      (a, b) => merged.claimed(a, b),
      refusal && REFUSAL_TEXT[refusal],
    ),
    ...roadFindings(roads),
    ...unverified(merged, roads, sightings),
    ...belowExpected(merged),
  ];
}
