// Calls cudaDeviceCanAccessPeer both ways for every pair, and asks NVML for the reason where the answer is no. It moves
// no data, so it shows only what the driver claims.
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { pairsOf } from '../machine/path-classes';
import { findUnevenPeers } from '../machine/uneven-peers';
import { peerAccessClaimed, queryPeerAccess, refusalOf } from '../measure/claims';
import type { Readings } from '../result/readings';
import type { Cell } from '../result/result';
import { pairTable } from '../result/tables';

function claimCell(readings: Readings, from: number, to: number): Cell {
  if (readings.find('claim', { from, to })?.value) return { text: 'yes', tone: 'right' };
  return { text: `no: ${refusalOf(readings, from, to).name}`, tone: 'quiet' };
}

function outcomeOf(peerPairs: number, refusedPairs: number, uneven: boolean) {
  if (refusedPairs === 0) return 'all-peers';
  if (peerPairs === 0) return 'no-peers';
  return uneven ? 'uneven' : 'islands';
}

export default defineExperiment({
  id: 'peer-access',
  version: 1,
  title: 'Ask which GPUs can be peers',
  summary: "Asks the driver, for every pair, whether one GPU can reach the other's memory, and if not, why.",
  params: { gpus: param.gpus('GPUs', { least: 2, initial: 'all' }) },
  needs: { gpus: 2 },
  facts: {
    gpuCount: fact('', 'How many GPUs were asked about'),
    pairs: fact('', 'How many pairs they make'),
    peerPairs: fact('', 'The pairs that can reach each other both ways'),
    refusedPairs: fact('', 'The pairs that cannot'),
  },
  outcomes: {
    'all-peers': 'The driver offers peer access to every pair.',
    'no-peers': 'The driver offers peer access to no pair.',
    islands: 'The GPUs fall into groups, with peer access inside each group and none between them.',
    uneven: 'Some GPUs share a peer and yet cannot reach each other.',
  },

  measure(lab, { gpus }) {
    lab.step('Ask the driver');
    for (const [a, b] of pairsOf(gpus)) queryPeerAccess(lab, a, b);
  },

  conclude(readings, { gpus }) {
    const pairs = pairsOf(gpus);
    const arePeers = (a: number, b: number) => peerAccessClaimed(readings, a, b);
    const peerPairs = pairs.filter(([a, b]) => arePeers(a, b)).length;
    const refusedPairs = pairs.length - peerPairs;
    const uneven = findUnevenPeers(gpus, arePeers) !== undefined;
    const title = 'Can the GPU of the row reach the memory of the column?';
    const table = pairTable(title, gpus, (from, to) => claimCell(readings, from, to));
    return {
      facts: { gpuCount: gpus.length, pairs: pairs.length, peerPairs, refusedPairs },
      outcome: outcomeOf(peerPairs, refusedPairs, uneven),
      tables: [table],
      charted: [],
    };
  },
});
