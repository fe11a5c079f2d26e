import { range, unique } from '../basics/lists';
import { KiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { addWords, raiseWords } from '../kernels/add';
import { threadPerFourWords } from '../kernels/grids';
import { allocateManaged } from '../measure/managed-memory';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { percent } from '../result/readings';
import { subrange, WORD } from '../runtime/memory';
import { addPatterns, advancePattern, mapPattern } from '../runtime/pattern';

const MEMORIES = {
  managed: 'Managed table',
  'zero-copy': 'Table in pinned host memory',
  device: 'Table in device memory',
};
type Kind = keyof typeof MEMORIES;

const FRAME = 32 * MiB;
/** Below this percentage of another rate, a rate is called slower. */
const ALIKE = 85;

export default defineExperiment({
  id: 'frame-loop',
  version: 1,
  title: 'Process frames, with and without a neighbour',
  summary:
    'An image pipeline on one GPU that keeps one small table in managed memory. It runs with the other GPUs visible, and hidden.',
  params: {
    gpu: param.gpu(),
    memory: param.choice("The table's memory", Object.keys(MEMORIES) as Kind[], 'managed'),
    table: param.size('Table', { min: 64 * KiB, max: 16 * MiB, initial: 4 * MiB }),
    passes: param.integer('Passes over each frame', { min: 1, max: 200, initial: 20 }),
    wakeOthers: param.flag('Make a context on the other GPUs'),
  },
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
    'memory-slows': 'The chosen memory slowed the loop down, whatever else was visible.',
    'full-speed': 'The loop ran as fast as with plain device memory.',
    'plain-only': 'Only plain device memory could be tried here.',
  },

  phases: ({ gpu }, { machine }) => [
    { name: 'all' },
    ...(machine.gpus.length > 1 ? [{ name: 'alone', visible: [gpu] }] : []),
  ],

  async measure(lab, { gpu, memory, table: tableBytes, passes, wakeOthers }) {
    const { runtime, verifier, machine } = lab;
    const alone = lab.phase?.name === 'alone';
    const device = alone ? 0 : gpu;
    lab.step('Set up');
    if (wakeOthers) range(runtime.getDeviceCount()).forEach((other) => runtime.streamCreate(other));
    const stream = runtime.streamCreate(device);
    const camera = lab.allocate('camera', 'pinned', FRAME, device);
    const frame = lab.allocate('frame', 'device', FRAME, device);
    const corner = subrange(frame, 0, tableBytes);
    const rest = subrange(frame, tableBytes, FRAME - tableBytes);
    const picture = await verifier.fill(camera, stream);

    async function measureWith(kind: Kind, title: string) {
      const table =
        kind === 'managed'
          ? allocateManaged(lab, 'table', tableBytes, device)
          : lab.allocate('table', kind === 'device' ? kind : 'pinned', tableBytes, device);
      const correction = await verifier.fill(table, stream);
      const words = tableBytes / WORD;
      async function oneFrame() {
        runtime.memcpyAsync(frame, camera, stream);
        for (let pass = 0; pass < passes; pass++) {
          runtime.launchKernel(
            raiseWords,
            threadPerFourWords(FRAME / WORD),
            { data: frame, words: FRAME / WORD, amount: 1 },
            stream,
          );
          runtime.launchKernel(
            addWords,
            threadPerFourWords(words),
            { sum: corner, addend: table, words },
            stream,
          );
        }
        await runtime.streamSynchronize(stream);
      }
      const raised = mapPattern(picture, 1, passes);
      const check = async () =>
        (await verifier.check(corner, addPatterns(raised, mapPattern(correction, passes, 0)), stream)) ??
        verifier.check(rest, advancePattern(raised, words), stream);
      const subject = {
        name: alone ? 'alone' : 'frames',
        title,
        labels: { memory: kind },
        unit: 'fps',
        usesHost: true,
      };
      await measureAndVerify(lab, subject, async () => 1e6 / (await stopwatch(lab, oneFrame)), check);
    }

    const company = machine.gpus.length === 1 ? '' : alone ? ', other GPUs hidden' : ', all GPUs visible';
    for (const kind of unique<Kind>(alone ? [memory] : ['device', memory])) {
      await lab.optionalStep(MEMORIES[kind] + company, () => measureWith(kind, MEMORIES[kind] + company));
    }
  },

  conclude(readings, { gpu, memory, table }, topology) {
    const framesPerSecond = readings.find('frames', { memory });
    const aloneFramesPerSecond = readings.find('alone');
    const plainFramesPerSecond = readings.find('frames', { memory: 'device' });
    const shareKept = percent(framesPerSecond, plainFramesPerSecond);
    const neighbour = (percent(framesPerSecond, aloneFramesPerSecond) ?? 100) < ALIKE;
    return {
      facts: { framesPerSecond, aloneFramesPerSecond, plainFramesPerSecond, shareKept, table },
      outcome: !shareKept
        ? 'plain-only'
        : neighbour
          ? 'neighbour-slows'
          : shareKept < ALIKE
            ? 'memory-slows'
            : 'full-speed',
      routes: [{ from: topology.hostOf(gpu), to: `gpu${gpu}` }],
    };
  },
});
