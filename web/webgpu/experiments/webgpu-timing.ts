import { churnAsOneStep, MULTIPLIER } from '../../../labs/kernels/churn';
import { WORD } from '../../../labs/runtime/memory';
import { mapPattern } from '../../../labs/runtime/pattern';
import code from '../shaders/churn.wgsl?raw';
import { eachInTurn, hasTimestamps, measure, onGpu, type Timed } from '../measure/timing';
import { arrivingIn } from '../measure/transfers';
import { fill } from '../measure/verifier';
import { GROUP, type WebGpuLab } from '../measure/lab';

const SHADER_MICROSECONDS = 8000;
const MOST_STEPS = 2 ** 20;
/** The page's clock is too coarse for one call, so that many are timed at once. */
const CALLS = 16;

export default async function (bench: WebGpuLab) {
  const groups = bench.adapter.software ? 8 : 4096;
  const input = bench.buffer(groups * GROUP * WORD);
  const output = bench.buffer(groups * GROUP * WORD);
  const pattern = await fill(bench, input);
  const pipeline = await bench.pipeline(code);
  const shaderOf = (steps: number) =>
    bench.launch(pipeline, [input, output, bench.holding([steps, MULTIPLIER, 1])], groups);

  bench.step('Find a shader of some milliseconds');
  await onGpu(bench, shaderOf(1))(1);
  let steps = 16;
  while (steps < MOST_STEPS && (await onGpu(bench, shaderOf(steps))(1)) < SHADER_MICROSECONDS / 2) steps *= 2;
  const shader = shaderOf(steps);
  const arrival = arrivingIn(bench, output, mapPattern(pattern, ...churnAsOneStep(steps)));
  const stopwatch = (name: string, title: string, timed: Timed, times?: number) =>
    measure(bench, { name, title, labels: {}, unit: 'us' }, { timed, times, ...arrival });

  async function submitOnly(times: number) {
    const start = bench.now();
    for (let time = 0; time < times; time++) bench.dispatch(shader);
    const end = bench.now();
    await bench.finish();
    return end - start;
  }
  await stopwatch('submit-only', 'CPU clock, submit only', submitOnly, CALLS);

  const submitAndWait = eachInTurn(bench, () => {
    bench.dispatch(shader);
    return bench.finish();
  });
  await stopwatch('submit-and-wait', 'CPU clock, submit and wait', submitAndWait);

  if (hasTimestamps(bench)) await stopwatch('timestamps', 'GPU timestamps', onGpu(bench, shader));
  else
    bench.notebook.skipped = [
      { title: 'GPU timestamps', reason: 'This adapter offers no timestamp queries.' },
    ];
}
