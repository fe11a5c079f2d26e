// Two experiments that each reach one answer in two ways: by moving the data, and by leaving it on the GPU.
import { formatTimes } from '../basics/units';
import { fact } from '../definition/experiment';
import { summaryOfSmallGain } from '../definition/summaries';
import { ratio } from '../result/readings';
import type { Adapter } from '../result/result';
import { defineBrowserExperiment, SIZE_FACT, SIZE_PARAM, SOFTWARE_OUTCOME } from './define';

/** Leaving the data on the GPU wins if it is more than this many times as quick. */
const CLEARLY_QUICKER = 1.5;
/** Above this, a gain is more than a little one. */
const SOME_GAIN = 1.25;

interface Comparison {
  id: string;
  title: string;
  summary: string;
  /** What each of the two times is of. */
  moving: string;
  staying: string;
}

function outcomeOf(adapter: Adapter, gain = 0) {
  if (adapter.software) return 'software';
  return gain > CLEARLY_QUICKER ? 'staying-wins' : 'close';
}

function summaryOf(gain = 1): string {
  if (gain > SOME_GAIN)
    return `Leaving the data on the GPU was only ${formatTimes(gain)} as quick as moving it.`;
  return summaryOfSmallGain('Leaving the data on the GPU', 'moving it', gain);
}

const defineComparison = ({ id, title, summary, moving, staying }: Comparison) =>
  defineBrowserExperiment({
    id,
    title,
    summary,
    params: { size: SIZE_PARAM },
    facts: {
      size: SIZE_FACT,
      movingTime: fact('us', moving),
      stayingTime: fact('us', staying),
      gain: fact('x', 'The first time over the second'),
    },
    outcomes: {
      'staying-wins': 'Leaving the data on the GPU was clearly quicker.',
      close: 'Leaving the data on the GPU gained little or nothing, or was slower.',
      software: SOFTWARE_OUTCOME,
    },
    conclude(readings, adapter) {
      const movingTime = readings.find('moving');
      const stayingTime = readings.find('staying');
      const gain = ratio(movingTime, stayingTime);
      const outcome = outcomeOf(adapter, gain);
      return {
        facts: { size: Number(movingTime?.labels.size), movingTime, stayingTime, gain },
        outcome,
        summary: outcome === 'close' ? summaryOf(gain) : undefined,
      };
    },
  });

export const placement = defineComparison({
  id: 'webgpu-placement',
  title: 'Keep the data on the browser’s GPU',
  summary: 'Runs a shader over data that is uploaded for each frame, and over data that stays.',
  moving: 'A frame that uploads its data first',
  staying: 'A frame whose data is already there',
});

export const reduce = defineComparison({
  id: 'webgpu-reduce',
  title: 'Add up on the browser’s GPU',
  summary: 'Adds up an array by reading it all back, and by reducing it where it is.',
  moving: 'Reading everything back, and adding it up in JavaScript',
  staying: 'Adding it up in a shader, and reading back one word',
});
