import { formatTimes } from '../basics/units';
import { fact } from '../definition/experiment';
import { ratio } from '../result/readings';
import type { Adapter } from '../result/result';
import { defineBrowserExperiment, SIZE_FACT, SIZE_PARAM, SOFTWARE_OUTCOME } from './define';

/** A copy within the GPU is called faster above this many times the rate of an upload. */
const SEVERAL_TIMES = 4;

function outcomeOf(adapter: Adapter, gap = 0) {
  if (adapter.software) return 'software';
  return gap > SEVERAL_TIMES ? 'inside-faster' : 'close';
}

function summaryOfClose(gap = 1): string {
  if (gap < 1) return `An upload was ${formatTimes(1 / gap)} as fast as a shader’s copy within the GPU.`;
  return `A shader’s copy within the GPU was only ${formatTimes(gap)} as fast as an upload.`;
}

export default defineBrowserExperiment({
  id: 'webgpu-copy',
  title: 'Copy within the browser’s GPU',
  summary: 'Copies a buffer within the GPU, by a shader and by the API, and uploads it for comparison.',
  params: { size: SIZE_PARAM },
  facts: {
    size: SIZE_FACT,
    shaderRate: fact('GB/s', 'Within the GPU, by a shader'),
    bufferRate: fact('GB/s', 'Within the GPU, by copyBufferToBuffer'),
    uploadRate: fact('GB/s', 'From a JavaScript array, by writeBuffer'),
    gap: fact('x', 'The shader’s rate over the upload’s'),
  },
  outcomes: {
    'inside-faster': 'A copy within the GPU was several times as fast as an upload.',
    close: 'A copy within the GPU was at most four times as fast as an upload.',
    software: SOFTWARE_OUTCOME,
  },
  conclude(readings, adapter) {
    const shaderRate = readings.find('shader-copy');
    const bufferRate = readings.find('buffer-copy');
    const uploadRate = readings.find('upload');
    const gap = ratio(shaderRate, uploadRate);
    const outcome = outcomeOf(adapter, gap);
    return {
      facts: { size: Number(shaderRate?.labels.size), shaderRate, bufferRate, uploadRate, gap },
      outcome,
      summary: outcome === 'close' ? summaryOfClose(gap) : undefined,
    };
  },
});
