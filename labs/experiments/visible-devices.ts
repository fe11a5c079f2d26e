import { at, range } from '../basics/lists';
import { MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import { allGpus, busAddressOf } from '../machine/abilities';
import { shortCardName } from '../machine/describe';
import type { Machine } from '../machine/schema';
import { report } from '../measure/sampling';
import type { Phase } from '../runtime/phase';

function phasesOf(machine: Machine): Phase[] {
  const gpus = allGpus(machine);
  const listing = (visible: number[]) => ({ name: `CUDA_VISIBLE_DEVICES=${visible.join()}`, visible });
  return [
    { name: 'CUDA_DEVICE_ORDER=FASTEST_FIRST', order: 'FASTEST_FIRST' },
    { name: 'CUDA_DEVICE_ORDER=PCI_BUS_ID', order: 'PCI_BUS_ID' },
    ...(gpus.length > 1 ? [listing([1, 0])] : []),
    listing(gpus.slice(-1)),
  ];
}

export default defineExperiment({
  id: 'visible-devices',
  version: 1,
  title: 'See how processes number the GPUs',
  summary: 'Starts a process under each of several environments, and asks each which GPU it calls device 0.',
  params: {},
  needs: {},
  facts: {
    gpuCount: fact('', 'How many GPUs the machine has'),
    renumbered: fact('', 'The GPUs whose number depends on the order'),
    lastGpu: fact('', 'The GPU that the last process was left with, and called device 0'),
  },
  outcomes: {
    'orders-differ': 'Fastest first and bus order number the GPUs differently.',
    'orders-agree':
      'Fastest first and bus order agree here, and a list of visible devices renumbers the GPUs.',
    'one-gpu': 'With one GPU, every environment gives the same device 0.',
  },

  phases: (_, { machine }) => phasesOf(machine),

  async measure(lab) {
    const { runtime, verifier, phase } = lab;
    const environment = phase?.name ?? '';
    lab.step(`A process with ${environment}`);
    for (const device of range(runtime.getDeviceCount()).filter((device) => lab.gpuOf(device) >= 0)) {
      let wrong;
      // A context is slow to make, so only a process that is left with one GPU proves that it can use it.
      if (phase?.visible?.length === 1) {
        const stream = runtime.streamCreate(device);
        const data = lab.allocate('data', 'device', MiB, device);
        wrong = await verifier.check(data, await verifier.fill(data, stream), stream);
      }
      const subject = {
        name: 'gpu',
        title: `${environment}: device ${device}`,
        labels: { environment, device },
        unit: '',
        unmodelled: true,
      };
      report(lab, subject, [lab.gpuOf(device)], wrong);
    }
  },

  conclude(readings, _, { machine }) {
    const phases = phasesOf(machine);
    const seen = phases.map(({ name }) =>
      readings.all('gpu', { environment: name }).map(({ value }) => value),
    );
    const renumbered = at(seen, 0).filter((gpu, device) => at(seen, 1)[device] !== gpu).length;
    const describe = (gpu?: number) =>
      gpu === undefined
        ? ''
        : `${shortCardName(at(machine.gpus, gpu).card.name)} at ${busAddressOf(machine, gpu).slice(5)}`;
    const rows = phases.map(({ name }, index) => {
      const gpus = at(seen, index);
      return [name, describe(gpus[0]), gpus.join(', ')].map((text) => ({ text }));
    });
    return {
      facts: { gpuCount: machine.gpus.length, renumbered, lastGpu: at(seen, -1)[0] },
      outcome: machine.gpus.length === 1 ? 'one-gpu' : renumbered > 0 ? 'orders-differ' : 'orders-agree',
      tables: [
        {
          title: 'What each process saw',
          head: ['Environment', 'Its device 0', 'Its devices, as GPUs of the map'],
          rows,
        },
      ],
      charted: [],
    };
  },
});
