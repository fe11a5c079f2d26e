// What the WebGPU experiments measure, and what that means. The page runs them, and the server concludes.
import { GiB, KiB, MiB } from '../basics/units';
import { fact, type BrowserExperiment } from '../definition/experiment';
import * as param from '../definition/params';
import { findExperiment } from '../experiments';
import { halfRateSize } from '../measure/sweep';
import { difference, ratio } from '../result/readings';

function define<Set extends param.ParamSet, Fact extends string, Outcome extends string>(
  experiment: Omit<BrowserExperiment<Set, Fact, Outcome>, 'browser' | 'needs' | 'version'>,
): BrowserExperiment {
  return { ...experiment, version: 1, browser: true, needs: {} };
}

const params = { size: param.size('Size', { min: 64 * KiB, max: GiB, initial: 64 * MiB }) };
const size = fact('B', 'The size that the adapter allowed');
const software = 'The adapter is software, so these figures are of a CPU imitating a GPU.';

const timing = define({
  id: 'webgpu-timing',
  title: 'Time a shader three ways',
  summary:
    'Times one shader by the call that submits it, by waiting for it, and by the GPU’s own timestamps.',
  params: {},
  facts: {
    submitOnly: fact('us', 'The submit call alone, by the page’s clock'),
    submitAndWait: fact('us', 'Submit and wait, by the page’s clock'),
    timestamps: fact('us', 'Between two timestamps, by the GPU’s clock'),
    understatement: fact('x', 'Submit and wait over the submit call'),
    overhead: fact('us', 'Submit and wait, less the time between the timestamps'),
  },
  outcomes: {
    'call-returns-early': 'The call returned long before the shader had finished.',
    'call-waits': 'The call took about as long as the shader.',
  },
  conclude(readings) {
    const [submitOnly, submitAndWait, timestamps] = ['submit-only', 'submit-and-wait', 'timestamps'].map(
      (name) => readings.find(name),
    );
    const understatement = ratio(submitAndWait, submitOnly);
    const overhead = difference(submitAndWait, timestamps);
    return {
      facts: {
        submitOnly,
        submitAndWait,
        timestamps,
        understatement,
        overhead: overhead && Math.max(0, overhead),
      },
      outcome: (understatement ?? 0) > 1.5 ? 'call-returns-early' : 'call-waits',
    };
  },
});

const copy = define({
  id: 'webgpu-copy',
  title: 'Copy within the browser’s GPU',
  summary: 'Copies a buffer within the GPU, by a shader and by the API, and uploads it for comparison.',
  params,
  facts: {
    size,
    shaderRate: fact('GB/s', 'Within the GPU, by a shader'),
    bufferRate: fact('GB/s', 'Within the GPU, by copyBufferToBuffer'),
    uploadRate: fact('GB/s', 'From a JavaScript array, by writeBuffer'),
    gap: fact('x', 'The shader’s rate over the upload’s'),
  },
  outcomes: {
    'inside-faster': 'A copy within the GPU was several times as fast as an upload.',
    close: 'An upload was not far behind a copy within the GPU.',
    software,
  },
  conclude(readings, adapter) {
    const [shaderRate, bufferRate, uploadRate] = ['shader-copy', 'buffer-copy', 'upload'].map((name) =>
      readings.find(name),
    );
    const gap = ratio(shaderRate, uploadRate);
    return {
      facts: { size: Number(shaderRate?.labels.size), shaderRate, bufferRate, uploadRate, gap },
      outcome: adapter.software ? 'software' : (gap ?? 0) > 4 ? 'inside-faster' : 'close',
    };
  },
});

const transfer = define({
  id: 'webgpu-transfer',
  title: 'Upload and read back, by size',
  summary: 'Sends buffers of many sizes from a JavaScript array to the GPU, and back into one.',
  params,
  facts: {
    size,
    uploadRate: fact('GB/s', 'The largest upload'),
    readbackRate: fact('GB/s', 'The largest readback'),
    smallestTime: fact('us', 'The smallest readback: almost all of it is fixed cost'),
    halfRateSize: fact('B', 'The size at which readback reaches half of its best rate'),
  },
  outcomes: { 'size-matters': 'Small transfers were far slower for each byte than large ones.', software },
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

/** Two ways to one answer, of which the second leaves the data on the GPU. */
const race = (id: string, title: string, summary: string, [moving, staying]: [string, string]) =>
  define({
    id,
    title,
    summary,
    params,
    facts: {
      size,
      movingTime: fact('us', moving),
      stayingTime: fact('us', staying),
      gain: fact('x', 'The first time over the second'),
    },
    outcomes: {
      'staying-wins': 'Leaving the data on the GPU was clearly quicker.',
      close: 'Leaving the data on the GPU gained little.',
      software,
    },
    conclude(readings, adapter) {
      const movingTime = readings.find('moving');
      const stayingTime = readings.find('staying');
      const gain = ratio(movingTime, stayingTime);
      return {
        facts: { size: Number(movingTime?.labels.size), movingTime, stayingTime, gain },
        outcome: adapter.software ? 'software' : (gain ?? 0) > 1.5 ? 'staying-wins' : 'close',
      };
    },
  });

export const BROWSER_EXPERIMENTS = [
  timing,
  copy,
  transfer,
  race(
    'webgpu-placement',
    'Keep the data on the browser’s GPU',
    'Runs a shader over data that is uploaded for each frame, and over data that stays.',
    ['A frame that uploads its data first', 'A frame whose data is already there'],
  ),
  race(
    'webgpu-reduce',
    'Add up on the browser’s GPU',
    'Adds up an array by reading it all back, and by reducing it where it is.',
    [
      'Reading everything back, and adding it up in JavaScript',
      'Adding it up in a shader, and reading back one word',
    ],
  ),
];

/** An experiment of either kind, as a lesson may name it. */
export const anyExperiment = (id: string) =>
  BROWSER_EXPERIMENTS.find((experiment) => experiment.id === id) ?? findExperiment(id);
