import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 3;

/** For a long job on the event loop. Awaited between its pieces, this lets other requests in every few milliseconds. */
export function pacer(): () => Promise<void> {
  let sliceStart = performance.now();
  return async () => {
    if (performance.now() - sliceStart < SLICE_MS) return;
    await setImmediate();
    sliceStart = performance.now();
  };
}
