// CUDA numbers the GPUs once, when a process starts using it. So each environment gets a process of its own, which
// tells its devices apart by their PCI bus addresses. Each measurement's value is a GPU's number on the map.
import { at, range } from '../basics/lists';
import { MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import { allGpus, busAddressOf } from '../machine/abilities';
import { shortCardName } from '../machine/describe';
import type { Machine } from '../machine/schema';
import type { Lab } from '../measure/lab';
import { report } from '../measure/sampling';
import type { Table } from '../result/result';
import type { Phase } from '../runtime/phase';

function phasesOf(machine: Machine): Phase[] {
  const gpus = allGpus(machine);
  const withVisible = (visible: number[]) => ({ name: `CUDA_VISIBLE_DEVICES=${visible.join()}`, visible });
  const phases: Phase[] = [
    { name: 'CUDA_DEVICE_ORDER=FASTEST_FIRST', order: 'FASTEST_FIRST' },
    { name: 'CUDA_DEVICE_ORDER=PCI_BUS_ID', order: 'PCI_BUS_ID' },
  ];
  if (gpus.length > 1) phases.push(withVisible([1, 0]));
  phases.push(withVisible(gpus.slice(-1)));
  return phases;
}

async function fillAndCheck(lab: Lab, device: number) {
  const stream = lab.runtime.streamCreate(device);
  const data = lab.allocate('data', 'device', MiB, device);
  const pattern = await lab.verifier.fill(data, stream);
  return lab.verifier.check(data, pattern, stream);
}

/** What one process saw: its devices in order, as GPUs of the map. */
interface Numbering {
  environment: string;
  gpus: number[];
}

function describeGpu(machine: Machine, gpu?: number): string {
  if (gpu === undefined) return '';
  const withoutDomain = busAddressOf(machine, gpu).slice('0000:'.length);
  return `${shortCardName(at(machine.gpus, gpu).card.name)} at ${withoutDomain}`;
}

function tableOf(machine: Machine, numberings: Numbering[]): Table {
  const rows = numberings.map(({ environment, gpus }) => [
    { text: environment },
    { text: describeGpu(machine, gpus[0]) },
    { text: gpus.join(', ') },
  ]);
  return {
    title: 'What each process saw',
    head: ['Environment', 'Its device 0', 'Its devices, as GPUs of the map'],
    rows,
  };
}

function outcomeOf(gpuCount: number, renumbered: number) {
  if (gpuCount === 1) return 'one-gpu';
  return renumbered > 0 ? 'orders-differ' : 'orders-agree';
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
    const { runtime, phase } = lab;
    const environment = phase?.name ?? '';
    lab.step(`A process with ${environment}`);
    const devicesOnMap = range(runtime.getDeviceCount()).filter((device) => lab.gpuOf(device) >= 0);
    for (const device of devicesOnMap) {
      // A context is slow to make, so only a process that is left with one GPU proves that it can use it.
      const wrong = phase?.visible?.length === 1 ? await fillAndCheck(lab, device) : undefined;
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
    const numberings = phasesOf(machine).map(({ name: environment }) => ({
      environment,
      gpus: readings.all('gpu', { environment }).map(({ value }) => value),
    }));
    const fastestFirst = at(numberings, 0).gpus;
    const busOrder = at(numberings, 1).gpus;
    const renumbered = fastestFirst.filter((gpu, device) => busOrder[device] !== gpu).length;
    const gpuCount = machine.gpus.length;
    return {
      facts: { gpuCount, renumbered, lastGpu: at(numberings, -1).gpus[0] },
      outcome: outcomeOf(gpuCount, renumbered),
      tables: [tableOf(machine, numberings)],
      charted: [],
    };
  },
});
