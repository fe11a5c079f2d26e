import { allQueued, measure, onGpu, subjectsOf } from '../measure/timing';
import { arrivingIn, shaderCopy, upload } from '../measure/transfers';
import { fill } from '../measure/verifier';
import type { WebGpuLab } from '../measure/lab';

export default async function (bench: WebGpuLab, size: number) {
  const source = bench.buffer(size);
  const destination = bench.buffer(size);
  const arrival = arrivingIn(bench, destination, await fill(bench, source));
  const rate = subjectsOf(size, 'GB/s', 'upload');

  const byShader = onGpu(bench, await shaderCopy(bench, destination, source));
  await measure(bench, rate('shader-copy', 'Inside the GPU, by a shader'), { timed: byShader, ...arrival });

  const byApi = allQueued(bench, (times) =>
    bench.submit((encoder) => {
      for (let time = 0; time < times; time++) encoder.copyBufferToBuffer(source, 0, destination, 0, size);
    }),
  );
  await measure(bench, rate('buffer-copy', 'Inside the GPU, by copyBufferToBuffer'), {
    timed: byApi,
    ...arrival,
  });

  await measure(bench, rate('upload', 'Upload from a JavaScript array'), upload(bench, destination));
}
