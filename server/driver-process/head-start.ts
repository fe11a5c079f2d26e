// A thread of the surveying child. It does one of the survey's slow tasks while the child's own code loads.
import { parentPort, workerData } from 'node:worker_threads';
import { range } from '../../labs/basics/lists';
import { median } from '../../labs/basics/statistics';
import { gigabytesPerSecond, MiB } from '../../labs/basics/units';
import { loadAddon, type Addon } from '../../native/addon';
import { openLibrary } from '../../native/libraries';

/** One core's copies between memory and a small buffer. Nothing reports them, and they limit all staging. */
function coreRates(addon: Addon) {
  const memory = new Uint8Array(64 * MiB).fill(1);
  const chunk = new Uint8Array(2 * MiB).fill(1);
  const pass = (copy: (piece: Uint8Array) => void) => {
    const rates = range(memory.length / chunk.length).map((index) => {
      const start = performance.now();
      copy(memory.subarray(index * chunk.length, (index + 1) * chunk.length));
      return gigabytesPerSecond(chunk.length, (performance.now() - start) * 1000);
    });
    return median(rates);
  };
  // Neighbours and cold pages only ever slow a pass down.
  const rateOf = (copy: (piece: Uint8Array) => void) =>
    Number(Math.max(pass(copy), pass(copy)).toPrecision(2));
  return {
    coreWriteRate: rateOf((piece) => addon.streamingCopy(piece, chunk, chunk.length)),
    // Second, since the streaming writes have by now put all of the memory out of the cache.
    coreReadRate: rateOf((piece) => chunk.set(piece)),
  };
}

/** Both libraries start once for the whole process, and a second call returns at once. */
const TASKS = {
  cuda: (addon: Addon) => openLibrary('cuda', (path) => addon.loadCuda(path)).cuInit?.(0),
  nvml: (addon: Addon) => openLibrary('nvml', (path) => addon.loadNvml(path)).nvmlInitWithFlags?.(0),
  coreRates,
};

export type HeadStart = keyof typeof TASKS;

parentPort?.postMessage(TASKS[workerData as HeadStart](loadAddon()));
