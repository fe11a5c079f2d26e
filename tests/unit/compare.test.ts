import { describe, expect, it } from 'vitest';
import { compareRuns } from '../../labs/result/compare';
import { machineLabel } from '../../labs/run/machine-label';
import { builtIn, simulate } from '../support/machines';

const rig = builtIn('teaching-rig');

async function titles(experiment, ...settings) {
  const results = await Promise.all(settings.map((params) => simulate(experiment, rig, params)));
  return compareRuns(results).map((row) => row.map((cell) => cell?.title));
}

describe('comparing runs', () => {
  it.each([
    ['health', { gpu: 0 }, { gpu: 3 }, ['GPU 0, upload', 'GPU 3, upload']],
    ['shared-uplink', { gpus: [0, 1] }, { gpus: [1, 2] }, ['GPU 0, together', 'GPU 2, together']],
    ['peer-matrix', { gpus: [0, 1] }, { gpus: [5, 6] }, ['GPU 1 to 0, directly', 'GPU 6 to 5, directly']],
    ['numa', { gpu: 0 }, { gpu: 4 }, ['Upload from CPU 1 (far)', 'Upload from CPU 0 (far)']],
    ['staged-copy', { chunks: 4 }, { chunks: 8 }, ['Pipelined in 4 chunks', 'Pipelined in 8 chunks']],
  ])('lines up every row of %s with %j and %j', async (experiment, first, second, row) => {
    const rows = await titles(experiment, first, second);
    expect(rows).toContainEqual(row);
    expect(rows.flat()).not.toContain(undefined);
  });

  it('keeps a staged copy apart from a direct one, and one size of team from another', async () => {
    expect(await titles('peer-matrix', { gpus: [0, 1] }, { gpus: [2, 3] })).toContainEqual([
      'GPU 0 to 1, directly',
      undefined,
    ]);
    expect(await titles('reduction', { devices: [1, 2] }, { devices: [1, 4] })).toContainEqual([
      undefined,
      '4 GPUs',
    ]);
  });
});

it('tells machines of one name apart', () => {
  const own = { source: 'simulated', own: true };
  const all = [
    { id: 'local', source: 'measured', machine: rig },
    { id: 'recording', source: 'recorded', recordedOn: '2026-01-02', machine: rig },
    { id: 'teaching-rig', source: 'simulated', machine: rig },
    { ...own, id: 'a', machine: rig },
    { ...own, id: 'b', machine: rig },
    { ...own, id: 'c', machine: { ...rig, gpus: rig.gpus.slice(0, 1) } },
    { ...own, id: 'd', machine: builtIn('starter-box') },
  ];
  expect(all.map((info) => machineLabel(info, all))).toEqual([
    'Teaching rig (live)',
    'Teaching rig (recorded 2026-01-02)',
    'Teaching rig (built in)',
    'Teaching rig (yours, 7 GPUs, no. 1)',
    'Teaching rig (yours, 7 GPUs, no. 2)',
    'Teaching rig (yours, 1 GPU)',
    'Starter box',
  ]);
});
