import { WORD } from '../../../labs/runtime/memory';
import { sumOfPattern } from '../../../labs/runtime/pattern';
import code from '../shaders/sum.wgsl?raw';
import { measure, subjectsOf } from '../measure/timing';
import { sumOnCpu, sumOnGpu } from '../measure/sums';
import { fill } from '../measure/verifier';
import type { WebGpuLab } from '../measure/lab';

export default async function (bench: WebGpuLab, size: number) {
  const data = bench.buffer(size);
  const wanted = sumOfPattern(await fill(bench, data), size / WORD);
  const time = subjectsOf(size, 'us', 'moving');

  await measure(bench, time('moving', 'Read it all back, and add it up'), sumOnCpu(bench, data, wanted));
  await measure(
    bench,
    time('staying', 'Add it up on the GPU'),
    sumOnGpu(bench, data, wanted, await bench.pipeline(code)),
  );
}
