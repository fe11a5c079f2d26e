// JavaScript runs a function tens of times more slowly until it has run it some hundreds of times. On a real GPU that
// would show in a program's own timings, and could spoil its overlap. So the common calls are rehearsed first.
import { WORD } from '../runtime/memory';
import { ENUMERATIONS } from './definition/cuda-constants';
import { EMPTY_KERNEL, type CompiledKernel } from './definition/program';
import type { Process } from './cuda/process';
import type { WasmFunction } from './sandbox/platform';

/** Code that has seen only one process is made for that one, and would be thrown away at the program's first call. */
export const REHEARSALS = 3;
const ROUNDS = 400;
const BYTES = 64;
const { cudaMemcpyDefault } = ENUMERATIONS.cudaMemcpyKind;

/** `process` must be one that no program will use. */
export function warmUp(process: Process, imports: Record<string, WasmFunction>, withKernel: boolean): void {
  const { sandbox, heap } = process;
  const call = (name: string, ...args: number[]) => imports[name]?.(...(args as never[]));
  function place(...words: number[]): number {
    const address = heap.allocate(BYTES);
    words.forEach((word, index) => sandbox.setWord(address + index * WORD, word));
    return address;
  }
  const result = place();
  function make(name: string, ...args: number[]): number {
    call(name, result, ...args);
    return sandbox.word(result);
  }

  const onDevice = make('cudaMalloc', BYTES);
  const alsoOnDevice = make('cudaMalloc', BYTES);
  const pinned = make('cudaMallocHost', BYTES);
  const stream = make('cudaStreamCreate');
  const event = make('cudaEventCreate');
  const one = place(1, 1, 1);
  const kernel = place();
  const argumentList = place(place(onDevice), place(0));
  // The program's own kernels have come from another process, and JavaScript tells the two apart.
  process.kernels.set(kernel, JSON.parse(JSON.stringify(EMPTY_KERNEL)) as CompiledKernel);
  const sites = sandbox.program.sites.length;

  for (let round = 0; round < ROUNDS; round++) {
    // The timeline fills up, and adding to it must be rehearsed too.
    if (process.timeline.isFull) process.timeline.clear();
    sandbox.currentSite = round % sites;
    const used = round % 2 ? stream : 0;
    call('cudaSetDevice', 0);
    call('cudaMemcpyAsync', onDevice, pinned, BYTES, cudaMemcpyDefault, used);
    call('cudaMemcpyPeer', alsoOnDevice, 0, onDevice, 0, BYTES);
    call('cudaMemcpyPeerAsync', onDevice, 0, alsoOnDevice, 0, BYTES, used);
    call('cudaMemcpy', onDevice, round % 2 ? pinned : result, BYTES, cudaMemcpyDefault);
    call('cudaMemset', onDevice, 0, BYTES);
    call('cudaMemsetAsync', onDevice, 0, BYTES, used);
    call('__cudaPushCallConfiguration', one, one, 0, used);
    call('__cudaPopCallConfiguration', one, one, result, result);
    if (withKernel) call('cudaLaunchKernel', kernel, one, one, argumentList, 0, used);
    call('cudaGetLastError');
    call('cudaEventRecord', event, used);
    call('cudaStreamWaitEvent', stream, event, 0);
    call('cudaMemcpy', round % 2 ? pinned : result, onDevice, BYTES, cudaMemcpyDefault);
    call('cudaEventSynchronize', event);
    call('cudaEventElapsedTime', result, event, event);
    call('cudaStreamSynchronize', stream);
    call('cudaDeviceSynchronize');
  }
  call('cudaFree', onDevice);
  call('cudaFree', alsoOnDevice);
  call('cudaFreeHost', pinned);
}
