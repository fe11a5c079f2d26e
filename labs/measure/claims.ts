// What the driver says of peer access, kept as measurements apart from what arrives and how fast.
import type { Labels } from '../result/result';
import { REFUSAL_TEXT } from '../machine/abilities';
import type { Refusal } from '../machine/schema';
import type { Readings } from '../result/readings';
import type { Lab } from './lab';
import { bothWays } from './peers';
import { report } from './sampling';

/** Asks about both directions, reports the answers, and tells whether both are yes. */
export function queryPeerAccess(lab: Lab, a: number, b: number): boolean {
  let both = true;
  for (const [from, to] of bothWays(a, b)) {
    const can = lab.runtime.deviceCanAccessPeer(from, to);
    const labels: Labels = { from, to };
    if (!can) {
      labels.refusal = lab.runtime.peerRefusal(from, to);
      both = false;
    }
    const title = `GPU ${from} can reach GPU ${to}`;
    report(lab, { name: 'claim', title, labels, unit: '', unmodelled: true }, [Number(can)]);
  }
  return both;
}

export const peerAccessClaimed = (readings: Readings, a: number, b: number) =>
  bothWays(a, b).every(([from, to]) => readings.find('claim', { from, to })?.value === 1);

export function refusalOf(readings: Readings, from: number, to: number): { name: Refusal; text: string } {
  const name = (readings.find('claim', { from, to })?.labels.refusal ?? 'unknown') as Refusal;
  return { name, text: REFUSAL_TEXT[name] };
}
