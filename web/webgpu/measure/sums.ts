// Two ways to add up a buffer. Sums wrap round at 32 bits, so they are exact in any order.
import { hex } from '../../../labs/result/wrong-data';
import { WORD } from '../../../labs/runtime/memory';
import { failedCheck } from '../../../labs/team/checks';
import { eachInTurn, type Trial } from './timing';
import { groupsFor } from './verifier';
import type { WebGpuLab } from './lab';

export function addUp(array: Uint32Array): number {
  let total = 0;
  for (let index = 0; index < array.length; index++) total = (total + (array[index] ?? 0)) | 0;
  return total >>> 0;
}

function summing(bench: WebGpuLab, wanted: number, work: () => Promise<number>): Trial {
  let found = NaN;
  return {
    timed: eachInTurn(bench, async () => (found = await work())),
    poison: () => void (found = NaN),
    check: () =>
      found === wanted ? undefined : failedCheck(`The sum is ${hex(found)}, and should be ${hex(wanted)}.`),
  };
}

export function sumOnCpu(bench: WebGpuLab, data: GPUBuffer, wanted: number): Trial {
  const array = new Uint32Array(data.size / WORD);
  return summing(bench, wanted, async () => addUp(await bench.read(data, array)));
}

export function sumOnGpu(
  bench: WebGpuLab,
  data: GPUBuffer,
  wanted: number,
  pipeline: GPUComputePipeline,
): Trial {
  const total = bench.buffer(WORD);
  const launch = bench.launch(pipeline, [data, total], groupsFor(bench, data.size));
  return summing(bench, wanted, async () => {
    bench.submit((encoder) => encoder.clearBuffer(total));
    bench.dispatch(launch);
    return addUp(await bench.read(total));
  });
}
