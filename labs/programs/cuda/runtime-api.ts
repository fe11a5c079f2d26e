// The runtime API, as a program imports it. A call that throws a CudaError returns its code.
import { CudaError } from '../../runtime/cuda-error';
import { describeError } from '../definition/cuda-constants';
import { HOST_LANE } from '../gpus/timeline';
import { COPY_CALLS } from './copy-calls';
import { DEVICE_CALLS } from './device-calls';
import { GENERATED_CALLS, LAUNCH_CALLS } from './launch-calls';
import { MEMORY_CALLS } from './memory-calls';
import type { Call, Process } from './process';
import { RANGE_CALLS } from './range-calls';
import { STREAM_CALLS } from './stream-calls';

/** The calls that the timeline shows on the host's lane, and those of them that it shows as waits. */
const SHOWN = /Mem(?:cpy|set|Prefetch)|Launch|Synchronize|Malloc|HostAlloc|Free|HostRegister/;
const WAITS = /Synchronize|^cudaMemcpy(?:ToSymbol|FromSymbol)?$/;

function returningErrors(name: string, call: Call): Call<number> {
  const label = name === 'cudaLaunchKernel' ? 'launch' : name;
  const kind = WAITS.test(name) ? 'wait' : 'call';
  const shown = SHOWN.test(name);
  return (process, ...args) => {
    const { gpus, errors, timeline, limits } = process;
    const at = process.launchedAt ?? process.sandbox.site();
    process.launchedAt = undefined;
    process.at = at;
    process.hostPolls.count = 0;
    limits.checkTime(at);
    const start = gpus.now();
    try {
      errors.throwIfSticky();
      call(process, ...args);
    } catch (error) {
      if (!(error instanceof CudaError)) throw error;
      return errors.failed(name, error, at);
    }
    if (shown) {
      const end = gpus.now();
      timeline.add(() => ({ lane: HOST_LANE, label, kind, at, times: () => ({ start, end }) }));
    }
    return 0;
  };
}

function addressOfText({ texts, heap, sandbox }: Process, text: string): number {
  const address = texts.get(text) ?? heap.allocate(text.length + 1);
  sandbox.setText(address, text);
  texts.set(text, address);
  return address;
}

const FAILING_CALLS = { ...DEVICE_CALLS, ...MEMORY_CALLS, ...COPY_CALLS, ...STREAM_CALLS, ...LAUNCH_CALLS };

export const RUNTIME_API: Record<string, Call<number | void>> = {
  ...Object.fromEntries(
    Object.entries(FAILING_CALLS).map(([name, call]) => [name, returningErrors(name, call)]),
  ),
  ...GENERATED_CALLS,
  ...RANGE_CALLS,
  cudaGetLastError: ({ errors }) => errors.lastError('clear'),
  cudaPeekAtLastError: ({ errors }) => errors.lastError('keep'),
  cudaGetErrorName: (process, code) => addressOfText(process, describeError(code).name),
  cudaGetErrorString: (process, code) => addressOfText(process, describeError(code).text),
};
