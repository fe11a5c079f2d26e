import assert from 'node:assert/strict';
import { range } from '../../labs/basics/lists';
import { CUDA_ERRORS } from '../../labs/runtime/cuda-error';
import { patternOf, wordAt } from '../../labs/runtime/pattern';

export const ONE = { blocks: 1, threads: 1 };
export const GRID = { blocks: 8, threads: 128 };
export const refuses = (name, call) => assert.throws(call, { code: CUDA_ERRORS[name] });
export const pattern = (words, seed) =>
  Uint32Array.from(range(words), (index) => wordAt(patternOf(seed), index));

export async function download(runtime, memory, stream) {
  const onHost = runtime.mallocHost(0, memory.bytes);
  runtime.memcpyAsync(onHost, memory, stream);
  await runtime.streamSynchronize(stream);
  return runtime.host.read(onHost);
}

/** Declares each case with `test`, on a runtime of its own. */
export function declareCases(test, cases, openRuntime) {
  for (const [title, body] of Object.entries(cases)) {
    test(title, async () => {
      const runtime = openRuntime();
      await body(runtime, runtime.streamCreate(0));
      runtime.close();
    });
  }
}
