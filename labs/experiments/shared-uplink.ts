// GPUs under one PCIe switch share its link to the CPU. This times a pinned copy for each GPU alone, and then all of
// them from the same moment, and looks for a link on the map that explains any loss.
import { sum } from '../basics/statistics';
import { GiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { hostTransfer, labelled, measureTransfers } from '../measure/transfers';
import { fullestSharedLink } from '../result/fullest-link';
import { percent } from '../result/readings';

/** Below this percentage of their rates alone, the copies are said to disturb each other. */
const SLOWED_BELOW_PERCENT = 85;

function outcomeOf(shareKept: number, aSharedLinkIsFull: boolean) {
  if (shareKept >= SLOWED_BELOW_PERCENT) return 'independent';
  return aSharedLinkIsFull ? 'share-a-link' : 'share-something-else';
}

export default defineExperiment({
  id: 'shared-uplink',
  version: 1,
  title: 'Feed several GPUs at once',
  summary: 'Copies between the host and each GPU, first one at a time and then all together.',
  params: {
    gpus: param.gpus('GPUs', { least: 2, initial: [0, 1] }),
    direction: param.choice('Direction', ['upload', 'download'], 'upload'),
    size: param.size('Size', { min: MiB, max: GiB, initial: 64 * MiB }),
  },
  needs: { gpus: 2, discreteGpu: true },
  facts: {
    gpuCount: fact('', 'How many GPUs took part'),
    firstAlone: fact('GB/s', 'The first GPU by itself'),
    firstTogether: fact('GB/s', 'The first GPU, while the others copy'),
    sumAlone: fact('GB/s', 'The rates of all by themselves, added'),
    total: fact('GB/s', 'All bytes, over the time until the last was done'),
    shareKept: fact('%', 'What the GPU that lost most kept of its rate'),
    sharedCeiling: fact('GB/s', 'The narrowest PCIe link that two of the routes share'),
  },
  outcomes: {
    'share-a-link': 'The copies slowed each other, and their routes share a PCIe link.',
    'share-something-else': 'The copies slowed each other, though the map shows no shared link that is full.',
    independent: 'Each copy kept its speed while the others ran.',
  },

  async measure(lab, { gpus, direction, size }) {
    lab.step('Set up');
    const transfers = gpus.map((gpu) => hostTransfer(lab, { direction, gpu, size, title: `GPU ${gpu}` }));

    for (const transfer of transfers) {
      lab.step(`${transfer.title} alone`);
      await measureTransfers(lab, [labelled(transfer, 'alone')]);
    }

    lab.step('All at once');
    const together = transfers.map((transfer) => labelled(transfer, 'together'));
    const total = { name: 'total', title: 'Sum of all', labels: { size } };
    await measureTransfers(lab, together, { total });
  },

  conclude(readings, { gpus, direction }, topology) {
    const alone = readings.all(direction, { company: 'alone' });
    const together = readings.all(direction, { company: 'together' });
    const shareKept = Math.min(...together.map((row, index) => percent(row, alone[index]) ?? 100));
    const fullLink = fullestSharedLink(readings, topology, gpus, direction);
    return {
      facts: {
        gpuCount: gpus.length,
        firstAlone: alone[0],
        firstTogether: together[0],
        sumAlone: sum(alone.map(({ value }) => value)),
        total: readings.find('total'),
        shareKept,
        sharedCeiling: (fullLink ?? topology.sharedLinks(gpus)[0])?.link.ceiling,
      },
      outcome: outcomeOf(shareKept, fullLink !== undefined),
      featured: together,
    };
  },
});
