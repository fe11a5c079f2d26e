import assert from 'node:assert/strict';
import { CUDA_ERRORS } from '../../labs/runtime/cuda-error';
import { patternOf, wordAt } from '../../labs/runtime/pattern';

export const ONE_THREAD = { blocks: 1, threads: 1 };
export const GRID = { blocks: 8, threads: 128 };
export const refuses = (name, call) => assert.throws(call, { code: CUDA_ERRORS[name] });
/** Worked out word by word, so that it shares no loop with what it checks. */
export const seededWords = (length, seed) =>
  Uint32Array.from({ length }, (_, index) => wordAt(patternOf(seed), index));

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
