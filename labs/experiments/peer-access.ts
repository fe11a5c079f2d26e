import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { pairsOf } from '../machine/path-classes';
import { findUnevenPeers } from '../machine/uneven-peers';
import { peerAccessClaimed, queryPeerAccess, refusalOf } from '../measure/claims';
import { pairTable } from '../result/tables';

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
    const refused = pairs.filter(([a, b]) => !peerAccessClaimed(readings, a, b));
    const uneven = findUnevenPeers(gpus, (a, b) => peerAccessClaimed(readings, a, b));
    const table = pairTable('Can the GPU of the row reach the memory of the column?', gpus, (from, to) =>
      readings.find('claim', { from, to })?.value
        ? { text: 'yes', tone: 'right' }
        : { text: `no: ${refusalOf(readings, from, to).name}`, tone: 'quiet' },
    );
    const peerPairs = pairs.length - refused.length;
    return {
      facts: { gpuCount: gpus.length, pairs: pairs.length, peerPairs, refusedPairs: refused.length },
      outcome:
        refused.length === 0 ? 'all-peers' : peerPairs === 0 ? 'no-peers' : uneven ? 'uneven' : 'islands',
      tables: [table],
      charted: [],
    };
  },
});
