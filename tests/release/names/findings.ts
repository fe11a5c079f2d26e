// Finding codes. The lab lists none, so each is provoked.
import { serve } from '../../support/lab';
import { bandwidth, nccl } from '../../support/pastes';
import { ask, WEBGPU_REPORT, whileServing } from '../requests';
import { command } from './commands';

const RUNS = [
  { experiment: 'peer-access', machine: 'dual-3090' },
  { experiment: 'conjugate-gradient', machine: 'dual-4090' },
  { experiment: 'training', machine: 'teaching-rig', params: { devices: '1,4', model: '64MiB' } },
];

const SLOW_PEERS = bandwidth('19.50', '10.00');
const SLOW_ALL_REDUCE = nccl().replace(/20\.0\d/g, ' 0.50');

/** No simulated machine beats its own links, but a page can report anything. */
const TOO_FAST = { name: 'upload', labels: {}, title: 'Upload', unit: 'GB/s', value: 100, ceiling: 16 };

export async function findings(names, release) {
  const addCodes = ({ findings }) => names.add('finding codes', ...findings.map(({ code }) => code));

  addCodes(await command(['doctor', '--machine', release.machine, '--change', 'iommu-on', '--json']));
  await whileServing(serve(), async (lab) => {
    for (const request of RUNS) addCodes(await lab.run(request));
    for (const text of [SLOW_PEERS, SLOW_ALL_REDUCE]) addCodes(await ask(lab, 'POST', '/import', { text }));
    const report = { ...WEBGPU_REPORT, measurements: [...WEBGPU_REPORT.measurements, TOO_FAST] };
    addCodes((await ask(lab, 'POST', '/browser-runs', report)).result);
  });
}
