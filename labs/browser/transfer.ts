import { fact } from '../definition/experiment';
import { halfRateSize } from '../measure/sweep';
import { ratio } from '../result/readings';
import { defineBrowserExperiment, SIZE_FACT, SIZE_PARAM, SOFTWARE_OUTCOME } from './define';

export default defineBrowserExperiment({
  id: 'webgpu-transfer',
  title: 'Upload and read back, by size',
  summary: 'Sends buffers of many sizes from a JavaScript array to the GPU, and back into one.',
  params: { size: SIZE_PARAM },
  facts: {
    size: SIZE_FACT,
    uploadRate: fact('GB/s', 'The largest upload'),
    readbackRate: fact('GB/s', 'The largest readback'),
    smallestTime: fact('us', 'The smallest readback: almost all of it is fixed cost'),
    halfRateSize: fact('B', 'The size at which readback reaches half of its best rate'),
  },
  outcomes: {
    'size-matters': 'Small transfers were far slower for each byte than large ones.',
    software: SOFTWARE_OUTCOME,
  },
  conclude(readings, adapter) {
    const curve = readings.all('readback');
    const smallest = curve[0];
    const readbackRate = curve.at(-1);
    return {
      facts: {
        size: Number(readbackRate?.labels.size),
        uploadRate: readings.all('upload').at(-1),
        readbackRate,
        smallestTime: ratio(Number(smallest?.labels.size) / 1000, smallest),
        halfRateSize: halfRateSize(curve),
      },
      outcome: adapter.software ? 'software' : 'size-matters',
    };
  },
});
