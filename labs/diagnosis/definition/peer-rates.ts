// The rate of each direct copy between two GPUs, beside the rate of the same copy through the host.
import { Readings, type Reading } from '../../result/readings';
import type { Measurement } from '../../result/result';
import type { FinishedRun, PasteEvidence } from './evidence';

export interface PeerRates {
  from: number;
  to: number;
  direct: number;
  staged?: number;
}

const endsOf = ({ labels }: Measurement) => ({ from: Number(labels.from), to: Number(labels.to) });

function pairUp(directCopies: Reading[], stagedCopies: Reading[]): PeerRates[] {
  const routeKey = ({ labels }: Reading) => `${labels.from} ${labels.to}`;
  const stagedRates = new Map(stagedCopies.map((copy) => [routeKey(copy), copy.value]));
  return directCopies.map((copy) => ({
    ...endsOf(copy),
    direct: copy.value,
    staged: stagedRates.get(routeKey(copy)),
  }));
}

export function peerRatesOfRun({ experiment, readings }: FinishedRun): PeerRates[] {
  if (experiment === 'peer-verify')
    return pairUp(readings.all('direct', { path: 'engine-write' }), readings.all('staged'));
  if (experiment === 'peer-matrix') {
    const slowestFirst = readings.all('one-way', { road: 'direct' }).sort((a, b) => a.value - b.value);
    return pairUp(slowestFirst, readings.all('one-way', { road: 'staged' }));
  }
  return [];
}

export function peerRatesOfPaste({ measurements, claimed }: PasteEvidence): PeerRates[] {
  const readings = new Readings(measurements, { steps: [] });
  const writes = (access: 'on' | 'off') => readings.all('one-way', { operation: 'write', access });
  // Where the driver refuses peer access, even a copy with access "on" goes through the host.
  return pairUp(writes('on'), writes('off')).filter(({ from, to }) => claimed(from, to) !== false);
}
