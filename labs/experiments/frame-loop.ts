// Each frame is uploaded, and then kernels pass over it many times. One of them adds a small table to the frame's
// first words. The driver may keep a managed table in host memory if it sees GPUs that cannot be peers. So the loop
// runs in two processes: one that sees every GPU, and one that sees only its own.
import { range, unique } from '../basics/lists';
import { formatPercent, KiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { addWords, raiseWords } from '../kernels/add';
import { threadPerFourWords } from '../kernels/grids';
import { gpuId } from '../machine/topology';
import type { Lab } from '../measure/lab';
import { allocateManaged } from '../measure/managed-memory';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { percent } from '../result/readings';
import { subrange, WORD, type Memory } from '../runtime/memory';
import { addPatterns, advancePattern, mapPattern, type Pattern } from '../runtime/pattern';

const MEMORIES = {
  managed: 'Managed table',
  'zero-copy': 'Table in pinned host memory',
  device: 'Table in device memory',
};
type TableMemory = keyof typeof MEMORIES;

const FRAME_BYTES = 32 * MiB;
/** Below this percentage of another rate, a rate is called slower. */
const SLOWER_BELOW_PERCENT = 85;
/** From this percentage on, it is as fast. */
const AS_FAST_FROM_PERCENT = 97;

function allocateTable(lab: Lab, memory: TableMemory, bytes: number, device: number): Memory {
  if (memory === 'managed') return allocateManaged(lab, 'table', bytes, device);
  return lab.allocate('table', memory === 'device' ? 'device' : 'pinned', bytes, device);
}

function titleOf(memory: TableMemory, gpuCount: number, othersHidden: boolean): string {
  if (gpuCount === 1) return MEMORIES[memory];
  return `${MEMORIES[memory]}, ${othersHidden ? 'other GPUs hidden' : 'all GPUs visible'}`;
}

/** The chosen memory's rate, as percentages of that of device memory and of that with the other GPUs hidden. */
function outcomeOf(ofDeviceMemory?: number, ofOthersHidden = 100) {
  if (!ofDeviceMemory) return 'plain-only';
  if (ofOthersHidden < SLOWER_BELOW_PERCENT) return 'neighbour-slows';
  if (ofDeviceMemory < SLOWER_BELOW_PERCENT) return 'memory-slows';
  return 'full-speed';
}

function summaryOfFullSpeed(shareKept = 100): string {
  if (shareKept >= AS_FAST_FROM_PERCENT) return 'The loop ran as fast as with plain device memory.';
  return `The loop kept ${formatPercent(shareKept)} of the speed that it has with plain device memory.`;
}

export default defineExperiment({
  id: 'frame-loop',
  version: 1,
  title: 'Process frames, with and without a neighbour',
  summary:
    'An image pipeline on one GPU that keeps one small table in managed memory. It runs with the other GPUs visible, and hidden.',
  params: {
    gpu: param.gpu(),
    memory: param.choice("The table's memory", Object.keys(MEMORIES) as TableMemory[], 'managed'),
    table: param.size('Table', { min: 64 * KiB, max: 16 * MiB, initial: 4 * MiB }),
    passes: param.integer('Passes over each frame', { min: 1, max: 200, initial: 20 }),
    wakeOthers: param.flag('Make a context on the other GPUs'),
  },
  workload: ['table', 'passes'],
  needs: { discreteGpu: true },
  facts: {
    framesPerSecond: fact('fps', 'With the chosen memory, and every GPU visible'),
    aloneFramesPerSecond: fact('fps', 'With the chosen memory, and the other GPUs hidden'),
    plainFramesPerSecond: fact('fps', 'With the table in device memory'),
    shareKept: fact('%', 'The rate with the chosen memory over the rate with device memory'),
    table: fact('B', 'The size of the table'),
  },
  outcomes: {
    'neighbour-slows': 'Merely seeing the other GPUs slowed the loop down.',
    'memory-slows': 'The chosen memory slowed the loop down, and other GPUs made little or no difference.',
    'full-speed': 'The loop kept most or all of the speed that it has with plain device memory.',
    'plain-only': 'Only plain device memory could be tried here.',
  },

  phases({ gpu }, { machine }) {
    if (machine.gpus.length === 1) return [{ name: 'all' }];
    return [{ name: 'all' }, { name: 'alone', visible: [gpu] }];
  },

  async measure(lab, { gpu, memory, table: tableBytes, passes, wakeOthers }) {
    const { runtime, verifier, machine } = lab;
    const othersHidden = lab.phase?.name === 'alone';
    const device = othersHidden ? 0 : gpu;
    const frameWords = FRAME_BYTES / WORD;
    const tableWords = tableBytes / WORD;
    lab.step('Set up');
    if (wakeOthers) {
      // A GPU's first stream makes its context.
      for (const other of range(runtime.getDeviceCount())) runtime.streamCreate(other);
    }
    const stream = runtime.streamCreate(device);
    const camera = lab.allocate('camera', 'pinned', FRAME_BYTES, device);
    const frame = lab.allocate('frame', 'device', FRAME_BYTES, device);
    const frameStart = subrange(frame, 0, tableBytes);
    const frameRest = subrange(frame, tableBytes, FRAME_BYTES - tableBytes);
    const cameraPattern = await verifier.fill(camera, stream);

    async function processFrame(table: Memory) {
      runtime.memcpyAsync(frame, camera, stream);
      for (let pass = 0; pass < passes; pass++) {
        const addOne = { data: frame, words: frameWords, amount: 1 };
        runtime.launchKernel(raiseWords, threadPerFourWords(frameWords), addOne, stream);
        const addTable = { sum: frameStart, addend: table, words: tableWords };
        runtime.launchKernel(addWords, threadPerFourWords(tableWords), addTable, stream);
      }
      await runtime.streamSynchronize(stream);
    }

    async function checkFrame(tablePattern: Pattern) {
      const withOnes = mapPattern(cameraPattern, 1, passes);
      const withTable = addPatterns(withOnes, mapPattern(tablePattern, passes, 0));
      const wrong = await verifier.check(frameStart, withTable, stream);
      return wrong ?? verifier.check(frameRest, advancePattern(withOnes, tableWords), stream);
    }

    const tableMemories = unique<TableMemory>(othersHidden ? [memory] : ['device', memory]);
    for (const tableMemory of tableMemories) {
      const title = titleOf(tableMemory, machine.gpus.length, othersHidden);
      await lab.optionalStep(title, async () => {
        const table = allocateTable(lab, tableMemory, tableBytes, device);
        const tablePattern = await verifier.fill(table, stream);
        const name = othersHidden ? 'alone' : 'frames';
        const subject = { name, title, labels: { memory: tableMemory }, unit: 'fps', usesHost: true };
        const takeSample = async () => 1e6 / (await stopwatch(lab, () => processFrame(table)));
        await measureAndVerify(lab, subject, takeSample, () => checkFrame(tablePattern));
      });
    }
  },

  conclude(readings, { gpu, memory, table }, topology) {
    const framesPerSecond = readings.find('frames', { memory });
    const aloneFramesPerSecond = readings.find('alone');
    const plainFramesPerSecond = readings.find('frames', { memory: 'device' });
    const shareKept = percent(framesPerSecond, plainFramesPerSecond);
    const outcome = outcomeOf(shareKept, percent(framesPerSecond, aloneFramesPerSecond));
    return {
      facts: { framesPerSecond, aloneFramesPerSecond, plainFramesPerSecond, shareKept, table },
      outcome,
      summary: outcome === 'full-speed' ? summaryOfFullSpeed(shareKept) : undefined,
      routes: [{ from: topology.hostOf(gpu), to: gpuId(gpu) }],
    };
  },
});
