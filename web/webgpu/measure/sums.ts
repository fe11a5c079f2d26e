// Two ways to add up a buffer. Sums wrap round at 32 bits, so they are exact in any order.
import { hex } from '../../../labs/result/wrong-data';
import { WORD } from '../../../labs/runtime/memory';
import { wrappingSum } from '../../../labs/runtime/pattern';
import { failedCheck } from '../../../labs/team/checks';
import type { WebGpuLab } from './lab';
import { numberBenchmark, type Benchmark } from './timing';
import { workgroupsFor } from './verifier';

function checkSum(found: number, wanted: number) {
  return found === wanted
    ? undefined
    : failedCheck(`The sum is ${hex(found)}, and should be ${hex(wanted)}.`);
}

/** Reads the whole buffer back, and adds it up in JavaScript. */
export function sumOnCpu(lab: WebGpuLab, data: GPUBuffer, wanted: number): Benchmark {
  const array = new Uint32Array(data.size / WORD);
  async function sum() {
    await lab.read(data, array);
    return wrappingSum(array);
  }
  return numberBenchmark(lab, sum, (found) => checkSum(found, wanted));
}

/** Adds the buffer up with a shader, and reads back one word. */
export function sumOnGpu(
  lab: WebGpuLab,
  data: GPUBuffer,
  wanted: number,
  pipeline: GPUComputePipeline,
): Benchmark {
  const total = lab.buffer(WORD);
  const launch = lab.prepareLaunch(pipeline, [data, total], workgroupsFor(lab, data.size));
  async function sum() {
    lab.submit((encoder) => encoder.clearBuffer(total));
    lab.dispatch(launch);
    const [word = 0] = await lab.read(total);
    return word;
  }
  return numberBenchmark(lab, sum, (found) => checkSum(found, wanted));
}
