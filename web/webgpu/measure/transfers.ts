// The ways in which bytes reach, leave and cross a WebGPU device.
import { WORD } from '../../../labs/runtime/memory';
import { POISON, type Pattern } from '../../../labs/runtime/pattern';
import copyCode from '../shaders/copy.wgsl?raw';
import { eachInTurn, type Trial } from './timing';
import { arrayOf, check, checkArray, fill, freshPattern, poison } from './verifier';
import { GROUP, type WebGpuLab } from './lab';

/** The poison and the check for any work that should leave this pattern in this buffer. */
export const arrivingIn = (bench: WebGpuLab, destination: GPUBuffer, pattern: Pattern) => ({
  poison: () => poison(bench, destination),
  check: () => check(bench, destination, pattern),
});

export async function shaderCopy(bench: WebGpuLab, destination: GPUBuffer, source: GPUBuffer) {
  return bench.launch(
    await bench.pipeline(copyCode),
    [source, destination],
    Math.ceil(source.size / (4 * WORD * GROUP)),
  );
}

/** From a JavaScript array, since a mappable buffer may already be on the GPU, and a copy from it cross no link. */
export function upload(bench: WebGpuLab, destination: GPUBuffer): Trial {
  const pattern = freshPattern();
  const array = arrayOf(destination.size, pattern);
  const timed = eachInTurn(bench, () => {
    bench.device.queue.writeBuffer(destination, 0, array);
    return bench.finish();
  });
  return { timed, ...arrivingIn(bench, destination, pattern) };
}

export async function readback(bench: WebGpuLab, source: GPUBuffer): Promise<Trial> {
  const pattern = await fill(bench, source);
  const array = new Uint32Array(source.size / WORD);
  return {
    timed: eachInTurn(bench, () => bench.read(source, array)),
    poison: () => void array.fill(POISON),
    check: () => checkArray(array, pattern),
  };
}
