import { allGpus } from '../../machine/abilities';
import { peerRisk } from '../../machine/peer-risk';
import { defineFinding } from '../definition/finding';

export default defineFinding({
  advice: {
    'iommu-translating': {
      title: 'The IOMMU is translating, and these GPUs claim peer access over PCIe',
      causes: ['It is on by default in many kernels and firmwares.'],
      next: 'When a hung GPU would do no harm, run "lanelab run peer-verify --allow-iommu-p2p".',
      remedy: 'Turn it off in the firmware. Booting with iommu=pt often serves too.',
      cost: 'Less protection from faulty or hostile devices.',
      lesson: 'trust-but-verify',
    },
  },

  inMachine({ machine }) {
    if (!peerRisk(machine, allGpus(machine))) return [];
    const message =
      "The GPUs' IOMMU group is of a translating type, and the driver offers them peer access over PCIe.";
    return [{ code: 'iommu-translating', severity: 'warning', message }];
  },
});
