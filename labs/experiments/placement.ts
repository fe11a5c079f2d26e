import { at, range } from '../basics/lists';
import { gigabytesPerSecond, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { gpuId } from '../machine/topology';
import { allocateManaged } from '../measure/managed-memory';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { routeWithCeiling } from '../measure/transfers';
import { VerifiedBuffer } from '../measure/verified-buffer';
import { ratio } from '../result/readings';

const PLACES = {
  device: 'Device memory',
  'zero-copy': 'Pinned host memory (zero-copy)',
  managed: 'Managed memory',
};
type Place = keyof typeof PLACES;

export default defineExperiment({
  id: 'placement',
  version: 1,
  title: 'One kernel, three kinds of memory',
  summary:
    'Runs the same kernel over device, zero-copy and managed memory: by itself, and as a job that starts and ends on the host.',
  params: {
    gpu: param.gpu(),
    size: param.size('Size', { min: MiB, max: 256 * MiB, initial: 64 * MiB }),
    passes: param.integer('Passes in a job', { min: 1, max: 50, initial: 1 }),
    measures: param.choices('Measure', ['kernel', 'job']),
  },
  needs: { discreteGpu: true },
  facts: {
    passes: fact('', 'How often a job runs the kernel'),
    deviceRate: fact('GB/s', 'The kernel over device memory, bytes counted once'),
    zeroCopyRate: fact('GB/s', 'The kernel over pinned host memory'),
    managedRate: fact('GB/s', 'The kernel over managed memory that it has used before'),
    zeroCopyPenalty: fact('x', 'The device rate over the zero-copy rate'),
    deviceJob: fact('us', 'Copy in, run the passes, and copy out'),
    zeroCopyJob: fact('us', 'Run the passes over host memory'),
    managedJob: fact('us', 'Run the passes, and have the CPU take every page back'),
  },
  outcomes: {
    'place-matters': 'The same kernel ran at very different speeds, according to where its data was.',
    'place-hardly-matters': 'The kernel was almost as quick over host memory as over its own.',
    'zero-copy-wins': 'The job was quickest with the data left on the host.',
    'copying-wins': 'The job was quickest with the data copied to the GPU and back.',
    'managed-wins': 'The job was quickest with managed memory.',
  },
  outcomesFor: ({ measures }) =>
    measures.includes('job')
      ? ['zero-copy-wins', 'copying-wins', 'managed-wins']
      : ['place-matters', 'place-hardly-matters'],

  async measure(lab, { gpu, size, passes, measures }) {
    const { runtime, timer, topology } = lab;
    lab.step('Set up');
    const stream = runtime.streamCreate(gpu);
    const onHost = lab.allocate('onHost', 'pinned', size, gpu);

    async function measureIn(place: Place) {
      const piece = new VerifiedBuffer(
        lab,
        place === 'managed' ? allocateManaged(lab, 'managed', size, gpu) : onHost,
        stream,
      );
      const used = place === 'device' ? lab.allocate('onGpu', 'device', size, gpu) : piece.data;
      const bringIn = () => place === 'device' && runtime.memcpyAsync(used, onHost, stream);
      async function bringBack() {
        if (place === 'device') runtime.memcpyAsync(onHost, used, stream);
        await runtime.streamSynchronize(stream);
        if (place === 'managed') await piece.touchOnCpu();
      }
      const labels = { gpu, place };
      const here = gpuId(gpu);

      if (measures.includes('kernel')) {
        const route =
          place === 'managed'
            ? { usesHost: false }
            : routeWithCeiling(lab, place === 'device' ? here : topology.hostOf(gpu), here);
        const job = { stream, enqueue: () => piece.launchRaiseWords(used) };
        // A page fault may need the CPU's help, so managed memory stays out of gates.
        const takeSample = async () =>
          gigabytesPerSecond(
            size,
            at(await (place === 'managed' ? timer.ungated([job]) : timer.gated([job])), 0),
          );
        bringIn();
        await timer.ungated([job]);
        await measureAndVerify(
          lab,
          { name: 'kernel', title: PLACES[place], labels, unit: 'GB/s', ...route },
          takeSample,
          () => bringBack().then(() => piece.check()),
        );
      }
      if (measures.includes('job')) {
        const job = () => {
          bringIn();
          range(passes).forEach(() => piece.launchRaiseWords(used));
          return bringBack();
        };
        const subject = {
          name: 'job',
          title: `Whole job: ${PLACES[place].toLowerCase()}`,
          labels,
          unit: 'us',
          usesHost: true,
        };
        await measureAndVerify(
          lab,
          subject,
          () => stopwatch(lab, job),
          () => piece.check(),
        );
      }
    }

    for (const place of Object.keys(PLACES) as Place[])
      await lab.optionalStep(PLACES[place], () => measureIn(place));
  },

  conclude(readings, { passes }) {
    const of = (name: string, place: Place) => readings.find(name, { place });
    const zeroCopyPenalty = ratio(of('kernel', 'device'), of('kernel', 'zero-copy'));
    const [quickest] = readings.all('job').sort((a, b) => a.value - b.value);
    const winners = {
      device: 'copying-wins',
      'zero-copy': 'zero-copy-wins',
      managed: 'managed-wins',
    } as const;
    return {
      facts: {
        passes,
        zeroCopyPenalty,
        deviceRate: of('kernel', 'device'),
        zeroCopyRate: of('kernel', 'zero-copy'),
        managedRate: of('kernel', 'managed'),
        deviceJob: of('job', 'device'),
        zeroCopyJob: of('job', 'zero-copy'),
        managedJob: of('job', 'managed'),
      },
      outcome: quickest
        ? winners[quickest.labels.place as Place]
        : (zeroCopyPenalty ?? 1) > 2
          ? 'place-matters'
          : 'place-hardly-matters',
    };
  },
});
