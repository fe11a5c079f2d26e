import { at } from '../basics/lists';
import { GiB, gigabytesPerSecond, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { gpuId } from '../machine/topology';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { splitEvenly } from '../measure/split';
import { routeWithCeiling } from '../measure/transfers';
import { ratio } from '../result/readings';
import { subrangeOfItems, WORD } from '../runtime/memory';

export default defineExperiment({
  id: 'staged-copy',
  version: 1,
  title: 'Stage a copy by hand',
  summary:
    'Sends a buffer from a GPU to pinned host memory and on to a GPU: first whole, then in overlapping chunks.',
  params: {
    gpus: param.gpus('From, to', { least: 1, most: 2, ordered: true, initial: [0] }),
    size: param.size('Size', { min: MiB, max: GiB, initial: 64 * MiB }),
    chunks: param.integer('Chunks', { min: 2, max: 128, initial: 8 }),
  },
  needs: { discreteGpu: true },
  facts: {
    chunks: fact('', 'How many chunks the pipeline had'),
    chunkSize: fact('B', 'The size of each'),
    ceiling: fact('GB/s', 'The narrower of the two legs'),
    plainRate: fact('GB/s', 'All of it down, then all of it up'),
    pipelinedRate: fact('GB/s', 'Each chunk going up while the next comes down'),
    gain: fact('x', 'The pipelined rate over the plain rate'),
    idealGain: fact('x', 'What that gain would be with equal legs and no cost for each chunk'),
  },
  outcomes: {
    'pipeline-wins': 'Overlapping the two legs was clearly faster.',
    'no-gain': 'Cutting the copy into chunks gained little or nothing.',
  },

  async measure(lab, { gpus, size, chunks }) {
    const { runtime, verifier, recorder, topology } = lab;
    const from = at(gpus, 0);
    const to = at(gpus, -1);
    lab.step('Set up');
    const down = runtime.streamCreate(from);
    const up = runtime.streamCreate(to);
    const landed = runtime.eventCreate(from);
    const source = lab.allocate('source', 'device', size, from);
    const onHost = lab.allocate('onHost', 'pinned', size, from);
    const destination = lab.allocate('destination', 'device', size, to);

    async function send(pieces: number) {
      splitEvenly(size / WORD, pieces, 64).forEach((piece, index) => {
        const label = pieces > 1 ? `${index + 1}` : 'all of it';
        recorder.copy(
          down,
          `GPU ${from} → host`,
          label,
          subrangeOfItems(onHost, piece),
          subrangeOfItems(source, piece),
        );
        runtime.eventRecord(landed, down);
        runtime.streamWaitEvent(up, landed);
        recorder.copy(
          up,
          `host → GPU ${to}`,
          label,
          subrangeOfItems(destination, piece),
          subrangeOfItems(onHost, piece),
        );
      });
      await runtime.streamSynchronize(up);
    }

    for (const [name, title, pieces] of [
      ['plain', 'Down, then up', 1],
      ['pipelined', `Pipelined in ${chunks} chunks`, chunks],
    ] as const) {
      lab.step(title);
      const pattern = await verifier.fill(source, down);
      await verifier.poison(destination, up);
      const subject = {
        name,
        title,
        labels: { from, to },
        unit: 'GB/s',
        ...routeWithCeiling(lab, gpuId(from), gpuId(to), topology.hostOf(from)),
      };
      const takeSample = async () => gigabytesPerSecond(size, await stopwatch(lab, () => send(pieces)));
      const rate = await measureAndVerify(lab, subject, takeSample, () =>
        verifier.check(destination, pattern, up),
      );
      // The check ends with a download on `up`. Straight after that, its events would queue behind `down`'s copies.
      await lab.trace.whilePaused(() => send(pieces));
      await recorder.timeline(title, [down, up], () => send(pieces), size / rate / 1000);
    }
  },

  conclude(readings, { size, chunks }) {
    const plainRate = readings.find('plain');
    const pipelinedRate = readings.find('pipelined');
    const gain = ratio(pipelinedRate, plainRate);
    return {
      facts: {
        chunks,
        plainRate,
        pipelinedRate,
        gain,
        chunkSize: size / chunks,
        ceiling: plainRate?.ceiling,
        idealGain: (2 * chunks) / (chunks + 1),
      },
      outcome: (gain ?? 1) > 1.15 ? 'pipeline-wins' : 'no-gain',
    };
  },
});
