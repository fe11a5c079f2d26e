import { eachInTurn, measure, subjectsOf } from '../measure/timing';
import { arrivingIn, shaderCopy } from '../measure/transfers';
import { arrayOf, freshPattern } from '../measure/verifier';
import type { WebGpuLab } from '../measure/lab';

export default async function (bench: WebGpuLab, size: number) {
  const pattern = freshPattern();
  const array = arrayOf(size, pattern);
  const input = bench.buffer(size);
  const output = bench.buffer(size);
  const shader = await shaderCopy(bench, output, input);
  const time = subjectsOf(size, 'us', 'moving');

  async function frames(name: 'moving' | 'staying', title: string) {
    const timed = eachInTurn(bench, () => {
      if (name === 'moving') bench.device.queue.writeBuffer(input, 0, array);
      bench.dispatch(shader);
      return bench.finish();
    });
    await measure(bench, time(name, title), { timed, ...arrivingIn(bench, output, pattern) });
  }
  await frames('moving', 'A frame that uploads its data');
  await frames('staying', 'A frame whose data is on the GPU');
}
