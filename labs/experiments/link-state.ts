import { at, range } from '../basics/lists';
import { MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { isHeldBack } from '../machine/link-limits';
import { transferRate } from '../machine/pcie';
import { report } from '../measure/sampling';
import { hostTransfer, measureTransfers } from '../measure/transfers';
import { percent } from '../result/readings';

const LOAD = { bytes: 32 * MiB, copies: 4, patienceMicroseconds: 250_000 };

export default defineExperiment({
  id: 'link-state',
  version: 1,
  title: 'Read a link, at rest and under load',
  summary: "Asks the driver for a GPU's PCIe speed and width, wakes the link with copies, and asks again.",
  params: { gpu: param.gpu() },
  needs: { discreteGpu: true },
  facts: {
    restingSpeed: fact('GT/s', 'The rate of one lane, before any work'),
    loadedSpeed: fact('GT/s', 'The rate of one lane, while copies run'),
    width: fact('lanes', 'The lanes in use while copies run'),
    cardWidth: fact('lanes', 'The lanes that the card has'),
    rawRate: fact('GB/s', 'Lanes times the rate of each, in bytes, before encoding'),
    ceiling: fact('GB/s', "The route's narrowest link, after encoding"),
    upload: fact('GB/s', 'Pinned memory to the GPU'),
    shareOfCeiling: fact('%', 'The upload over the ceiling'),
  },
  outcomes: {
    'wakes-up': 'The link rested at a low speed, and rose to its full speed under load.',
    'already-awake': 'The link was at its full speed before the load, and stayed there.',
    'held-back': 'Under load, a link on the route had fewer lanes or a lower speed than its device allows.',
    unreadable: 'The driver does not report the state of this link.',
  },

  async measure(lab, { gpu }) {
    const { runtime } = lab;
    const note = (state: string, link: ReturnType<typeof runtime.linkState>) => {
      if (!link) return;
      const common = { labels: { gpu, state }, unmodelled: true };
      const speed = { name: 'lane-rate', title: `Rate of each lane, ${state}`, unit: 'GT/s', ...common };
      report(lab, speed, [transferRate(link.generation)]);
      report(lab, { name: 'lanes', title: `Lanes, ${state}`, unit: 'lanes', ...common }, [link.width]);
    };

    // Before anything else, since even an allocation wakes the GPU.
    lab.step('Read the link at rest');
    note('at rest', runtime.linkState(gpu));

    lab.step('Load the link, and read it again');
    const upload = hostTransfer(lab, { direction: 'upload', gpu, size: LOAD.bytes, title: 'Upload' });
    const fullSpeed = at(lab.machine.gpus, gpu).link?.generation ?? 0;
    const patience = runtime.host.now() + LOAD.patienceMicroseconds;
    let loaded;
    do {
      range(LOAD.copies).forEach(() => runtime.memcpyAsync(upload.destination, upload.source, upload.stream));
      loaded = runtime.linkState(gpu);
      await runtime.streamSynchronize(upload.stream);
    } while (loaded && loaded.generation < fullSpeed && runtime.host.now() < patience);
    note('under load', loaded);

    lab.step('Measure what it carries');
    await measureTransfers(lab, [upload]);
  },

  conclude(readings, { gpu }, topology) {
    const restingSpeed = readings.find('lane-rate', { state: 'at rest' });
    const loadedSpeed = readings.find('lane-rate', { state: 'under load' });
    const width = readings.find('lanes', { state: 'under load' });
    const upload = readings.find('upload');
    const { hops, ceiling } = topology.hostRoute(gpu);
    const heldBack = hops.some(({ link }) => link.pcie && isHeldBack(link.pcie));
    const woke = restingSpeed && loadedSpeed && restingSpeed.value < loadedSpeed.value;
    const awake = woke ? 'wakes-up' : 'already-awake';
    return {
      facts: {
        restingSpeed,
        loadedSpeed,
        width,
        ceiling,
        upload,
        cardWidth: at(topology.machine.gpus, gpu).link?.maxWidth,
        rawRate: loadedSpeed && width && (loadedSpeed.value * width.value) / 8,
        shareOfCeiling: percent(upload, ceiling),
      },
      outcome: !loadedSpeed ? 'unreadable' : heldBack ? 'held-back' : awake,
    };
  },
});
