import { sum } from '../../basics/statistics';
import type { Notebook } from '../../result/result';
import { defineFinding } from '../definition/finding';

const POOR_EFFICIENCY_PERCENT = 70;
const LARGE_TRANSFER_PERCENT = 20;
/** A shorter copy is mostly latency, which moving fewer bytes would not cure. */
const LONG_COPY_MICROSECONDS = 30;

function copiesAreLong({ timelines }: Notebook): boolean {
  const copies = timelines?.[0]?.spans.filter(({ kind }) => kind === 'copy') ?? [];
  return sum(copies.map(({ start, end }) => end - start)) > copies.length * LONG_COPY_MICROSECONDS;
}

export default defineFinding({
  advice: {
    'bus-bound': {
      title: 'The bus limits how this job scales',
      causes: ['It moves too many bytes for the work that it does, over links that the devices share.'],
      next: 'Look at the share of time in transfers as devices are added.',
      remedy: 'Reduce on the GPU before reading back, and overlap copies with kernels.',
      cost: 'A change to the program.',
      lesson: 'bus-bound',
    },
  },

  inFinishedRun({ curve, facts, readings }) {
    const { devices, efficiency, computeShare, transferShare } = facts;
    if (!curve || !devices || !efficiency || !transferShare) return [];
    const limitedByCopies =
      efficiency.value < POOR_EFFICIENCY_PERCENT &&
      transferShare.value > LARGE_TRANSFER_PERCENT &&
      copiesAreLong(readings.notebook);
    if (!limitedByCopies) return [];

    const mostlyComputes = (computeShare?.value ?? 0) > transferShare.value;
    const verdict = mostlyComputes
      ? 'That holds the speed-up back'
      : 'The bus is the limit, and not the GPUs';
    const message = `On ${devices.value} ${curve.noun}, ${Math.round(transferShare.value)}% of the time goes on copies. ${verdict}: move fewer bytes.`;
    return [{ code: 'bus-bound', severity: 'info', message }];
  },

  // Slices always share one link, and the checkup's jobs are too small to say anything of a real job.
  dropRunFindings: () => true,
});
