// Experiments that the page runs by WebGPU.
import { always, comparison, prints, value, values, within } from './helpers';

export const CLAIMS = {};

for (const id of ['webgpu-placement', 'webgpu-reduce']) {
  CLAIMS[id] = comparison(
    'Leaving the data on the GPU',
    (run) => value(run, 'moving') / value(run, 'staying'),
    'staying-wins',
    'close',
    /Leaving the data on the GPU was clearly quicker\./,
  );
  CLAIMS[id].words.push([
    /Leaving the data on the GPU was only (\S+)× as quick as moving it\./,
    ({ gain }, times) => within(gain, 1, 2) && prints(times, gain),
  ]);
}

CLAIMS['webgpu-copy'] = {
  figures: (run) => value(run, 'shader-copy') / value(run, 'upload'),
  outcomes: { 'inside-faster': (gap) => gap > 3, close: (gap) => gap <= 4 },
  words: [
    [/A copy within the GPU was several times as fast as an upload\./, (gap) => gap > 3],
    [/An upload was (\S+)× as fast as a shader[^.]*\./, (gap, times) => gap < 1 && prints(times, 1 / gap)],
    [
      /A shader’s copy within the GPU was only (\S+)× as fast as an upload\./,
      (gap, times) => prints(times, gap),
    ],
  ],
};

CLAIMS['webgpu-transfer'] = {
  figures: (run) => values(run, 'readback').at(-1) / value(run, 'readback'),
  outcomes: { 'size-matters': always },
  words: [
    [/Small transfers were far slower for each byte than large ones\./, (gain) => gain >= 2],
    [/The largest readback had (\S+)× the rate of the smallest\./, (gain, times) => prints(times, gain)],
  ],
};

const returnsEarly = (share) => share < 0.7;
CLAIMS['webgpu-timing'] = {
  figures: (run) => value(run, 'submit-only') / value(run, 'submit-and-wait'),
  outcomes: { 'call-returns-early': returnsEarly, 'call-waits': (share) => share > 0.6 },
  words: [
    [/The call returned long before the shader had finished\./, returnsEarly],
    [/The call took about as long as the shader\./, (share) => share > 0.6],
  ],
};
