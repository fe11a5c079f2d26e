import { describe, expect, it } from 'vitest';
import { EXPERIMENTS } from '../../labs/experiments';
import { importText } from '../../labs/import';
import { isAssumed } from '../../labs/machine/assumed-links';
import { Topology } from '../../labs/machine/topology';
import { machineSchema } from '../../labs/machine/validation';
import { flowsOf } from '../../labs/result/flows';
import { limitOf } from '../../labs/result/limit';
import { mappedRows, routesOfWholeRun } from '../../labs/result/traffic';
import { builtIn, near, simulate } from '../support/machines';
import { dgx1Text } from '../support/maps';
import { bandwidth, TOPO, TREE, verbose } from '../support/pastes';

const rig = builtIn('teaching-rig');
const topology = new Topology(rig);
const idsOf = (limit) => limit?.links.map(({ link }) => link.id).sort() ?? [];

describe('the links that limited a run', () => {
  it.each([
    ['shared-uplink', { gpus: [0, 1] }, ['switch0']],
    ['shared-uplink', { gpus: [0, 1], direction: 'download' }, ['switch0']],
    ['shared-uplink', { gpus: [0, 2] }, ['gpu0', 'gpu2']],
    ['shared-uplink', { gpus: [3, 4, 5, 6] }, ['gpu3', 'switch1']],
    ['numa', {}, ['node0:node1']],
    ['duplex', {}, ['gpu0']],
    ['host-copy', { gpu: 3 }, ['gpu3']],
    ['peer-matrix', { gpus: [0, 3] }, ['gpu3']],
    ['peer-matrix', { gpus: [5, 6] }, ['gpu5:gpu6']],
    ['all-reduce', { gpus: [0, 4, 1, 5] }, ['node0:node1']],
    ['overlap', { work: 1 }, ['gpu0']],
    ['host-copy', { methods: ['pageable'] }, []],
    ['host-copy', { size: 4096 }, []],
    ['host-latency', {}, []],
    ['peer-matrix', { gpus: [0, 1], measures: ['latency'] }, []],
    ['device-copy', {}, []],
    ['overlap', { work: 3000 }, []],
    ['task-farm', {}, []],
    ['reduction', {}, []],
  ])('%s with %j on the rig: %j', async (experiment, params, links) => {
    expect(idsOf(limitOf(await simulate(experiment, rig, params), topology))).toEqual(links);
  });

  it('is the chipset’s uplink for eight GPUs behind it', async () => {
    const machine = builtIn('quad-gtx-295');
    const result = await simulate('shared-uplink', machine, { gpus: [0, 1, 2, 3, 4, 5, 6, 7] });
    expect(idsOf(limitOf(result, new Topology(machine)))).toEqual(['chipset']);
  });

  it('are all the links of a ring in which none is narrower', async () => {
    const machine = machineSchema.parse(JSON.parse(dgx1Text()));
    const result = await simulate('all-reduce', machine, { gpus: [0, 3, 2, 1, 5, 6, 7, 4] });
    expect(limitOf(result, new Topology(machine)).links.map(({ link }) => link.nvlinks)).toEqual(
      Array(8).fill(2),
    );
  });

  it('judges peer traffic between sockets by what the CPUs forward', async () => {
    const { links } = limitOf(await simulate('peer-matrix', rig, { gpus: [0, 4] }), topology);
    expect(links).toMatchObject([
      { link: { id: 'node0:node1' }, load: near(9.9), ceiling: 9.9, forwarded: true },
    ]);
  });

  it('is not a link that the copy outran', async () => {
    const result = await simulate('link-state', rig);
    result.measurements.at(-1).value = 50;
    expect(limitOf(result, topology).links).toEqual([]);
  });

  it('is not judged on a map whose ceilings are not the run’s', async () => {
    const narrowed = structuredClone(rig);
    narrowed.gpus[0].link = { generation: 4, width: 4 };
    expect(limitOf(await simulate('link-state', narrowed), topology)).toBeUndefined();
  });

  it('rests on no wrong data, and nor does a film', async () => {
    const machine = { ...rig, faults: [{ effect: 'flip-bit', at: 'gpu0' }] };
    for (const experiment of ['host-copy', 'overlap']) {
      const result = await simulate(experiment, machine, experiment === 'overlap' ? { work: 1 } : {});
      expect(result.status).toBe('corrupt');
      expect(limitOf(result, topology)).toBeUndefined();
      expect(flowsOf(result)).toEqual([]);
    }
  });
});

describe('what a run’s map shows', () => {
  it.each([
    ['eight-tests', {}],
    ['peer-matrix', { gpus: [0, 3] }],
  ])('is a rate and not a latency, where %s has both on a route', async (experiment, params) => {
    const rows = mappedRows(await simulate(experiment, rig, params), topology);
    expect(new Set(rows.map(({ unit }) => unit))).toEqual(new Set(['GB/s']));
  });

  it('is the routes that a job’s copies took', async () => {
    const result = await simulate('training', rig, { devices: [1, 2] });
    expect(
      routesOfWholeRun(result, topology)
        .map(({ from, to }) => `${from} ${to}`)
        .sort(),
    ).toEqual(['gpu0 gpu1', 'gpu1 gpu0']);
  });

  it('never has a direct route between GPUs that are not peers', async () => {
    const machine = builtIn('dual-3090');
    const noPeers = { ...machine, peers: { groups: [] } };
    const graph = new Topology(noPeers);
    const betweenGpus = [];
    for (const { id } of EXPERIMENTS) {
      const result = await simulate(id, noPeers);
      const routes = [...mappedRows(result, graph), ...flowsOf(result)].map(({ route }) => route);
      routes.push(...routesOfWholeRun(result, graph));
      betweenGpus.push(...routes.filter(({ from, to }) => from !== to && /gpu.*gpu/.test(from + to)));
    }
    expect(new Set(betweenGpus.map(({ via }) => via))).toEqual(new Set(['node0']));
  });
});

it.each([
  ['a card’s usual link', bandwidth(), ['gpu0', 'gpu1', 'gpu2']],
  ['a link that was read at rest', `${TREE}\n${verbose()}`, ['gpu0', 'gpu1', 'gpu2']],
  [
    'no link that was read under load',
    `${TREE}\n${verbose('Speed 16GT/s (ok), Width x16 (ok)')}`,
    ['gpu1', 'gpu2'],
  ],
  ['an NVLink', TOPO.replaceAll('PIX', 'NV4'), ['gpu0:gpu1']],
])('marks as assumed %s', (_, text, ids) => {
  const imported = new Topology(importText(text).machine);
  expect(imported.links.filter((link) => isAssumed(imported, link)).map(({ id }) => id)).toEqual(ids);
});
