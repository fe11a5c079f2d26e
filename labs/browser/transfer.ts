import { formatTimes } from '../basics/units';
import { fact } from '../definition/experiment';
import { halfRateSize } from '../measure/sweep';
import { ratio } from '../result/readings';
import { defineBrowserExperiment, SIZE_FACT, SIZE_PARAM, SOFTWARE_OUTCOME } from './define';

/** Small transfers are far slower if the largest has this many times their rate. */
const FAR_SLOWER = 2;

function summaryOf(sizeGain = 1): string {
  if (sizeGain > FAR_SLOWER) return 'Small transfers were far slower for each byte than large ones.';
  return `The largest readback had ${formatTimes(sizeGain)} the rate of the smallest.`;
}

export default defineBrowserExperiment({
  id: 'webgpu-transfer',
  title: 'Upload and read back, by size',
  summary: 'Sends buffers of many sizes from a JavaScript array to the GPU, and back into one.',
  params: { size: SIZE_PARAM },
  facts: {
    size: SIZE_FACT,
    uploadRate: fact('GB/s', 'The largest upload'),
    readbackRate: fact('GB/s', 'The largest readback'),
    sizeGain: fact('x', 'The rate of the largest readback over that of the smallest'),
    smallestTime: fact('us', 'The smallest readback: almost all of it is fixed cost'),
    halfRateSize: fact('B', 'The size at which readback reaches half of its best rate'),
  },
  outcomes: {
    'size-matters': 'Transfers of many sizes were timed, on a real GPU.',
    software: SOFTWARE_OUTCOME,
  },
  conclude(readings, adapter) {
    const curve = readings.all('readback');
    const smallest = curve[0];
    const readbackRate = curve.at(-1);
    const sizeGain = ratio(readbackRate, smallest);
    return {
      facts: {
        size: Number(readbackRate?.labels.size),
        uploadRate: readings.all('upload').at(-1),
        readbackRate,
        sizeGain,
        smallestTime: ratio(Number(smallest?.labels.size) / 1000, smallest),
        halfRateSize: halfRateSize(curve),
      },
      outcome: adapter.software ? 'software' : 'size-matters',
      summary: adapter.software ? undefined : summaryOf(sizeGain),
    };
  },
});
