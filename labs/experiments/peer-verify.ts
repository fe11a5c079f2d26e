import { at } from '../basics/lists';
import { KiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { pairsOf } from '../machine/path-classes';
import { peerAccessClaimed, queryPeerAccess } from '../measure/claims';
import { bothWays, PeerBuffers, type PeerTransferOptions } from '../measure/peers';
import { measureTransfers } from '../measure/transfers';
import type { Readings } from '../result/readings';
import type { Cell, Measurement, Table } from '../result/result';
import { figureCell } from '../result/tables';

/** Each uses other hardware, or sends other packets, so each can fail by itself. */
const PATHS: Record<string, PeerTransferOptions & { title: string }> = {
  'engine-write': { title: 'copy engine writes' },
  'engine-read': { title: 'copy engine reads', operation: 'read' },
  'kernel-write': { title: 'kernel writes', copyBy: 'kernel' },
  'kernel-read': { title: 'kernel reads', copyBy: 'kernel', operation: 'read' },
};

const isWrong = ({ value }: Measurement) => value === null;
const rowsOf = (readings: Readings, name: string, [a, b]: [number, number]) =>
  bothWays(a, b).flatMap(([from, to]) => readings.tried(name, { from, to }));

/** The three things to keep apart, for one transfer or for a pair's worth. */
function verdict(title: string, claim: string, rows: Measurement[]): Cell[] {
  const wrong = rows.filter(isWrong);
  const { text, struck } = figureCell(wrong[0] ?? rows[0]);
  const share = rows.length > 1 ? ` on ${wrong.length} of ${rows.length} paths` : '';
  return wrong.length > 0
    ? [{ text: title }, { text: claim }, { text: text + share, tone: 'wrong' }, { text: '', struck }]
    : [{ text: title }, { text: claim }, { text: 'every word', tone: 'right' }, { text }];
}

function verdicts(readings: Readings, pairs: [number, number][]): Table {
  const rows = pairs.flatMap((pair) => {
    const direct = rowsOf(readings, 'direct', pair);
    const staged = rowsOf(readings, 'staged', pair);
    const claim = peerAccessClaimed(readings, ...pair) ? 'yes' : 'no';
    if (pairs.length > 1) return [verdict(`GPUs ${pair.join(' and ')}`, claim, [...direct, ...staged])];
    return [
      ...direct.map((row) => verdict(row.title, claim, [row])),
      ...staged.map((row) => verdict(row.title, claim === 'yes' ? 'not used' : claim, [row])),
    ];
  });
  return {
    title: 'What was claimed, what arrived, and how fast',
    head: ['Path', 'Peer access claimed', 'Arrived', 'Rate'],
    rows,
  };
}

export default defineExperiment({
  id: 'peer-verify',
  version: 1,
  title: 'Check every word between peers',
  summary:
    'Sends a known pattern between GPUs by copy engine and by kernel, reading and writing, and judges each apart.',
  params: {
    gpus: param.gpus('GPUs', { least: 2, initial: 'all' }),
    size: param.size('Size', { min: 4 * KiB, max: 256 * MiB, initial: 32 * MiB }),
  },
  needs: { gpus: 2 },
  peersUsed: ({ gpus }) => gpus,
  facts: {
    peerPairs: fact('', 'The pairs for which the driver claims peer access'),
    directPaths: fact('', 'The direct paths that were tried, counting each direction'),
    wrongPaths: fact('', 'The direct paths on which data arrived wrong'),
    wrongStagedPaths: fact('', 'The copies through the host that arrived wrong'),
    words: fact('', 'The words checked on each path'),
    directRate: fact('GB/s', 'The first pair, written directly by a copy engine'),
    stagedRate: fact('GB/s', 'The first pair, through the host'),
  },
  outcomes: {
    'all-arrive': 'Every word arrived on every path that the driver claims.',
    'nothing-claimed': 'The driver claims no peer access, and the copies through the host were right.',
  },

  async measure(lab, { gpus, size }) {
    const bench = new PeerBuffers(lab, size);
    for (const [a, b] of pairsOf(gpus)) {
      async function tryPath(name: string, path: string, way: PeerTransferOptions & { title: string }) {
        for (const [from, to] of bothWays(a, b)) {
          const naming = { name, title: `GPU ${from} to ${to}, ${way.title}`, labels: { path } };
          await measureTransfers(lab, [bench.transfer(from, to, naming, way)], { budget: 0 });
        }
      }

      // The control: if this fails too, the trouble is not with peer access.
      lab.step(`GPUs ${a} and ${b}, through the host`);
      await tryPath('staged', 'staged', { title: 'through the host' });
      if (!queryPeerAccess(lab, a, b)) continue;

      lab.step(`GPUs ${a} and ${b}, directly`);
      await bench.withPeerAccess(a, b, async () => {
        for (const [path, way] of Object.entries(PATHS)) await tryPath('direct', path, way);
      });
    }
  },

  conclude(readings, { gpus, size }) {
    const pairs = pairsOf(gpus);
    const direct = readings.tried('direct');
    const staged = readings.tried('staged');
    const [directRate] = rowsOf(readings, 'direct', at(pairs, 0));
    const peerPairs = pairs.filter((pair) => peerAccessClaimed(readings, ...pair)).length;
    return {
      facts: {
        peerPairs,
        directRate,
        directPaths: direct.length,
        wrongPaths: direct.filter(isWrong).length,
        wrongStagedPaths: staged.filter(isWrong).length,
        words: size / 4,
        stagedRate: staged[0],
      },
      outcome: peerPairs > 0 ? 'all-arrive' : 'nothing-claimed',
      tables: [verdicts(readings, pairs)],
      charted: [],
      featured: [direct.find(isWrong) ?? directRate ?? at(staged, 0)],
    };
  },
});
