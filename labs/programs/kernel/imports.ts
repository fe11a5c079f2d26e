// What traced device code calls. Each is a function of its own, so that JavaScript can make the frequent ones quick.
import type { AccessMode } from '../definition/layout';
import { Fatal } from '../definition/problems';
import type { WasmFunction } from '../sandbox/platform';
import { KernelFault } from './context';
import type { Launch } from './launch';

export function kernelImports(running: () => Launch | undefined): Record<string, WasmFunction> {
  function launch(): Launch {
    const found = running();
    if (found) return found;
    throw new Fatal({
      code: 'wrong-memory',
      message: 'The host calls a function that exists only on the device.',
    });
  }

  return {
    __lanelab_access: (address: number, bytes: number, alignment: number, mode: AccessMode, site: number) =>
      launch().access(address, bytes >>> 0, alignment, mode, site),
    __lanelab_atomic: (address: number, bytes: number, onFloat: number) =>
      launch().atomic(address, bytes, onFloat !== 0),
    __lanelab_resolve: (address: number) => launch().memory.resolve(launch().block, address),

    __lanelab_frame: (bytes: number) => launch().block.frame(bytes),
    __lanelab_arrive: (kind: number, mask: number, low: number, high: number, sourceLane: number) =>
      launch().block.barriers.arrive(kind, mask, low, high, sourceLane),
    __lanelab_received: (half: number) =>
      launch().block.barriers.receivedBy(launch().block.threads.current, half),
    __lanelab_should_yield: () => Number(launch().shouldYield()),

    __lanelab_kernel_output: (text: number, bytes: number) => launch().print(text, bytes),
    __lanelab_kernel_assert: (expression: number, file: number, line: number) =>
      launch().failAssertion(expression, file, line),

    clock64: () => launch().readClock(),
    __nanosleep: (nanoseconds: number) => launch().clocks.sleep(launch().block.threads, nanoseconds >>> 0),
    __threadfence() {
      launch().ordersItself = true;
    },
    __trap() {
      throw new KernelFault('cudaErrorLaunchFailure', `${launch().operation.description} called __trap`);
    },
  };
}
