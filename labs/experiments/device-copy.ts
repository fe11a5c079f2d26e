// Times a device-to-device copy by events, with cudaMemcpyAsync and with a kernel. Each byte is read and then written,
// so the memory's traffic is twice the copy rate.
import { at } from '../basics/lists';
import { formatQuantity, GiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { measureTransfers } from '../measure/transfers';
import { percent } from '../result/readings';

/** A copy that takes fewer microseconds than this is largely the fixed cost of starting it. */
const SHORT_COPY_MICROSECONDS = 10;

function summaryOfUncached(copyTime = Infinity, cache?: number): string {
  if (copyTime < SHORT_COPY_MICROSECONDS) {
    const time = formatQuantity({ value: copyTime, unit: 'us' });
    return `The copy took only ${time}, so its fixed cost hides the speed of the GPU's memory.`;
  }
  if (cache === undefined)
    return 'No cache is known for this GPU, so the copy is taken to have measured its memory.';
  return "The copy was too large for the cache, so it measured the GPU's memory.";
}

export default defineExperiment({
  id: 'device-copy',
  version: 1,
  title: 'Copy inside one GPU',
  summary: "Copies a buffer from one place in a GPU's own memory to another.",
  params: {
    gpu: param.gpu(),
    size: param.size('Size', { min: 16, max: 2 * GiB, initial: 128 * MiB }),
    methods: param.choices('Methods', ['memcpy', 'kernel']),
  },
  needs: {},
  facts: {
    size: fact('B', 'The size of the copy'),
    copyRate: fact('GB/s', 'By cudaMemcpyAsync, bytes counted once'),
    kernelRate: fact('GB/s', 'By a copying kernel, bytes counted once'),
    copyTime: fact('us', 'How long one copy takes'),
    memoryTraffic: fact('GB/s', 'Bytes read plus bytes written: twice the copy rate'),
    memoryBandwidth: fact('GB/s', "The memory's rating, from its clock and width"),
    shareOfRating: fact('%', 'Memory traffic over the rating, for a copy too large for the cache'),
    cache: fact('B', "The size of the GPU's L2 cache"),
  },
  outcomes: {
    'memory-bound': "The copy was too large for the GPU's cache, or no cache is known.",
    'fits-in-cache': "The copy was small enough for the GPU's cache, so it says little about the memory.",
  },

  async measure(lab, { gpu, size, methods }) {
    lab.step('Set up');
    const stream = lab.runtime.streamCreate(gpu);
    const source = lab.allocate('source', 'device', size, gpu);
    const destination = lab.allocate('destination', 'device', size, gpu);

    for (const method of methods) {
      const title = method === 'kernel' ? 'Inside the GPU, by a kernel' : 'Inside the GPU, by cudaMemcpy';
      const copyBy = method === 'kernel' ? method : undefined;
      const labels = { gpu, method, size };
      lab.step(title);
      await measureTransfers(lab, [
        { name: 'local-copy', title, labels, destination, source, stream, copyBy },
      ]);
    }
  },

  conclude(readings, { gpu, size }, { machine }) {
    const { memoryBandwidth, cache } = at(machine.gpus, gpu).card;
    const rate = readings.find('local-copy')?.value;
    const memoryTraffic = rate && 2 * rate;
    const copyTime = rate && size / rate / 1000;
    const cached = size <= (cache ?? 0);
    return {
      facts: {
        size,
        copyRate: readings.find('local-copy', { method: 'memcpy' }),
        kernelRate: readings.find('local-copy', { method: 'kernel' }),
        copyTime,
        memoryTraffic,
        memoryBandwidth,
        shareOfRating: cached ? undefined : percent(memoryTraffic, memoryBandwidth),
        cache,
      },
      outcome: cached ? 'fits-in-cache' : 'memory-bound',
      summary: cached ? undefined : summaryOfUncached(copyTime, cache),
    };
  },
});
