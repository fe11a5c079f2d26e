import { at } from '../basics/lists';
import { MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { pairsOf } from '../machine/path-classes';
import { arePeers, bothWays, PeerBuffers } from '../measure/peers';
import { measureTransfers } from '../measure/transfers';
import { ratio, type Readings } from '../result/readings';
import { figureCell, pairTable } from '../result/tables';

const MEASURES = {
  'one-way': 'One way',
  'both-ways': 'Both ways at once, added',
  latency: 'Each of many queued 16-byte copies',
};
type Measure = keyof typeof MEASURES;
const ROADS = { staged: 'through the host', direct: 'directly' };
type Road = keyof typeof ROADS;

const SMALL = { bytes: 16, copies: 32 };
const MARGIN = 1.1;

/** A sum of both ways is kept once, under the lower GPU. */
function figure(readings: Readings, measure: Measure, road: Road, a: number, b: number) {
  const [from, to] = measure === 'both-ways' && a > b ? [b, a] : [a, b];
  return readings.tried(measure, { road, from, to })[0];
}

function matrices(readings: Readings, gpus: number[], measures: Measure[]) {
  return measures.flatMap((measure) => {
    const best = Math.max(...readings.all(measure).map(({ value }) => value));
    return (['staged', 'direct'] as const)
      .filter((road) => readings.tried(measure, { road }).length > 0)
      .map((road) =>
        pairTable(`${MEASURES[measure]}, ${ROADS[road]}`, gpus, (from, to) =>
          figureCell(figure(readings, measure, road, from, to), measure === 'latency' ? undefined : best),
        ),
      );
  });
}

export default defineExperiment({
  id: 'peer-matrix',
  version: 1,
  title: 'Copy between every pair of GPUs',
  summary:
    'Times the same peer copy with access off and on: one way, both ways at once, and for a tiny message.',
  params: {
    gpus: param.gpus('GPUs', { least: 2, initial: 'all' }),
    measures: param.choices('Measure', Object.keys(MEASURES) as Measure[]),
    size: param.size('Size', { min: MiB, max: 512 * MiB, initial: 64 * MiB }),
  },
  needs: { gpus: 2 },
  peersUsed: ({ gpus }) => gpus,
  facts: {
    stagedOneWay: fact('GB/s', 'The first pair, with peer access off'),
    directOneWay: fact('GB/s', 'The first pair, with peer access on'),
    stagedBothWays: fact('GB/s', 'The first pair with access off: both directions added'),
    directBothWays: fact('GB/s', 'The first pair with access on: both directions added'),
    stagedLatency: fact('us', 'The first pair with access off: each of many queued 16-byte copies'),
    directLatency: fact('us', 'The first pair with access on: each of many queued 16-byte copies'),
    directGain: fact('x', 'The first pair: the direct rate over the staged rate'),
    latencyGain: fact('x', 'The first pair: the staged latency over the direct latency'),
    bestDirect: fact('GB/s', 'The quickest direct copy, one way'),
    worstDirect: fact('GB/s', 'The slowest direct copy, one way'),
  },
  outcomes: {
    'direct-faster': 'For the first pair, peer access clearly beat the trip through the host.',
    'about-equal': 'For the first pair, peer access made little difference.',
    'staged-faster': 'For the first pair, the trip through the host beat peer access.',
    'staged-only': 'The first pair has no peer access, so every copy went through the host.',
  },

  async measure(lab, { gpus, measures, size }) {
    const bench = new PeerBuffers(lab, size);
    const budget = gpus.length > 2 ? 0 : undefined;

    async function measurePair(a: number, b: number, road: Road) {
      lab.step(`GPUs ${a} and ${b}, ${ROADS[road]}`);
      const naming = (name: Measure, title: string) => ({
        name,
        title: `${title}, ${ROADS[road]}`,
        labels: { road },
      });
      const copies = (name: Measure, bytes = size) =>
        bothWays(a, b).map(([from, to]) =>
          bench.transfer(
            from,
            to,
            naming(name, `GPU ${from} to ${to}${bytes < size ? `, ${bytes} bytes` : ''}`),
            { bytes },
          ),
        );

      if (measures.includes('one-way')) {
        for (const copy of copies('one-way')) await measureTransfers(lab, [copy], { budget });
      }
      if (measures.includes('both-ways')) {
        const total = {
          ...naming('both-ways', `GPUs ${a} and ${b}, both ways added`),
          labels: { road, from: a, to: b },
        };
        await measureTransfers(lab, copies('both-ways'), { budget, total, totalOnly: true });
      }
      if (measures.includes('latency')) {
        const timeEach = gpus.length > 2 ? SMALL.copies / 4 : SMALL.copies;
        for (const copy of copies('latency', SMALL.bytes))
          await measureTransfers(lab, [copy], { budget, timePerCopy: timeEach });
      }
    }

    for (const [a, b] of pairsOf(gpus)) {
      await measurePair(a, b, 'staged');
      if (arePeers(lab, a, b)) await bench.withPeerAccess(a, b, () => measurePair(a, b, 'direct'));
    }
  },

  conclude(readings, { gpus, measures }) {
    const [a, b] = at(pairsOf(gpus), 0);
    const first = (measure: Measure, road: Road) => figure(readings, measure, road, a, b);
    const gain = (measure: Measure) =>
      ratio(
        readings.find(measure, { road: 'direct', from: a, to: b }),
        readings.find(measure, { road: 'staged', from: a, to: b }),
      );
    const directGain = gain('one-way') ?? gain('both-ways');
    const latencyGain = ratio(1, gain('latency'));
    const direct = readings.all('one-way', { road: 'direct' }).sort((x, y) => x.value - y.value);

    const verdict = directGain ?? latencyGain;
    const ofFirstPair = measures.flatMap((measure) =>
      [first(measure, 'staged') ?? [], first(measure, 'direct') ?? []].flat(),
    );
    return {
      facts: {
        directGain,
        latencyGain,
        bestDirect: direct.at(-1),
        worstDirect: direct[0],
        stagedOneWay: first('one-way', 'staged'),
        directOneWay: first('one-way', 'direct'),
        stagedBothWays: first('both-ways', 'staged'),
        directBothWays: first('both-ways', 'direct'),
        stagedLatency: first('latency', 'staged'),
        directLatency: first('latency', 'direct'),
      },
      outcome: !verdict
        ? 'staged-only'
        : verdict > MARGIN
          ? 'direct-faster'
          : verdict < 1 / MARGIN
            ? 'staged-faster'
            : 'about-equal',
      tables: gpus.length > 2 ? matrices(readings, gpus, measures) : undefined,
      charted: gpus.length > 2 ? [] : ofFirstPair,
      featured: ofFirstPair
        .filter(({ route }) => route)
        .slice(0, 2)
        .slice(-1),
    };
  },
});
