// PCIe has separate lanes for each direction, so an upload and a download on two streams need not slow each other.
// This times each alone, and then both from the same moment.
import { GiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { hostTransfer, labelled, measureTransfers } from '../measure/transfers';
import { percent, ratio } from '../result/readings';

/** Percentages of the sum of the two rates alone. Copies that strictly take turns keep 50. */
const MOST_KEPT = 80;
const HARDLY_OVERLAPPED = 58;

function outcomeOf(shareKept = 0) {
  if (shareKept >= MOST_KEPT) return 'both-at-once';
  if (shareKept >= HARDLY_OVERLAPPED) return 'some-loss';
  return 'take-turns';
}

export default defineExperiment({
  id: 'duplex',
  version: 1,
  title: 'Upload and download at once',
  summary: 'Copies each way over one link, first in turn and then at the same time.',
  params: {
    gpu: param.gpu(),
    size: param.size('Size', { min: MiB, max: GiB, initial: 64 * MiB }),
  },
  needs: { discreteGpu: true },
  facts: {
    ceiling: fact('GB/s', "The route's narrowest link, one way"),
    uploadAlone: fact('GB/s', 'The upload by itself'),
    downloadAlone: fact('GB/s', 'The download by itself'),
    uploadTogether: fact('GB/s', 'The upload, while the download runs'),
    downloadTogether: fact('GB/s', 'The download, while the upload runs'),
    total: fact('GB/s', 'Both directions added, over the time until both were done'),
    gain: fact('x', 'That total over the upload by itself'),
    shareKept: fact('%', 'That total over the sum of the two by themselves'),
  },
  outcomes: {
    'both-at-once': 'Each direction kept most of its speed while the other ran.',
    'some-loss': 'The two directions overlapped, and each lost a good part of its speed.',
    'take-turns': 'Together the two copies were hardly faster than one after the other.',
  },

  async measure(lab, { gpu, size }) {
    lab.step('Set up');
    const transfers = [
      hostTransfer(lab, { direction: 'upload', gpu, size, title: 'Upload' }),
      hostTransfer(lab, { direction: 'download', gpu, size, title: 'Download' }),
    ];

    for (const transfer of transfers) {
      lab.step(`${transfer.title} alone`);
      await measureTransfers(lab, [labelled(transfer, 'alone')]);
    }

    lab.step('Both at once, on two streams');
    const together = transfers.map((transfer) => labelled(transfer, 'together'));
    const total = { name: 'total', title: 'Sum of both directions', labels: { gpu, size } };
    await measureTransfers(lab, together, { total });
  },

  conclude(readings, { gpu }, topology) {
    const rate = (name: string, company: string) => readings.find(name, { company });
    const uploadAlone = rate('upload', 'alone');
    const downloadAlone = rate('download', 'alone');
    const uploadTogether = rate('upload', 'together');
    const downloadTogether = rate('download', 'together');
    const total = readings.find('total');
    const sumAlone = uploadAlone && downloadAlone && uploadAlone.value + downloadAlone.value;
    const shareKept = percent(total, sumAlone);
    return {
      facts: {
        uploadAlone,
        downloadAlone,
        total,
        shareKept,
        ceiling: topology.hostRoute(gpu).ceiling,
        uploadTogether,
        downloadTogether,
        gain: ratio(total, uploadAlone),
      },
      outcome: outcomeOf(shareKept),
      featured: [uploadTogether, downloadTogether].filter((row) => row !== undefined),
    };
  },
});
