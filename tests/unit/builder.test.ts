import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../labs/basics/errors';
import * as edits from '../../labs/builder/edits';
import { trainingParams } from '../../labs/builder/forecasts';
import { priceOf } from '../../labs/builder/shop';
import { Topology } from '../../labs/machine/topology';
import { flowsOf, rateOf } from '../../labs/result/flows';
import { builtIn, near, simulate } from '../support/machines';

const partOf = (machine, id) => new Topology(machine).part(id);

describe('the builder’s edits', () => {
  it('keep NVLinks, peers and faults with their GPUs when an earlier one goes', () => {
    const rig = edits.applyEdit(builtIn('teaching-rig'), edits.setFault('gpu4', 'busy'));
    const { nvlinks, peers, faults } = edits.applyEdit(rig, edits.remove(partOf(rig, 'gpu1')));
    expect([nvlinks[0].ends, peers.groups, faults[0].at]).toEqual([
      ['gpu4', 'gpu5'],
      [[0, 1, 3, 4, 5]],
      'gpu3',
    ]);
  });

  it('always give a machine that can be drawn, or a reason', () => {
    const EDIT_MAKERS = [
      (part) => edits.remove(part),
      (part) => edits.addGpu(part.id),
      (part) => edits.addSwitch(part.id),
      () => edits.addSocket,
      (part) => edits.setFault(part.id, 'slow'),
      (part, other) => edits.toggleNvlink(part.id, other.id),
      (part, other) =>
        ['gpu', 'switch'].includes(part.kind) ? edits.move(part, other.id) : edits.allowPeers(false),
    ];
    fc.assert(
      fc.property(
        fc
          .constantFrom('teaching-rig', 'nvswitch-8-gpu', 'dual-gtx-590')
          .map((id) => edits.editableCopy(builtIn(id))),
        fc.array(fc.tuple(fc.constantFrom(...EDIT_MAKERS), fc.nat(), fc.nat()), { maxLength: 20 }),
        (machine, choices) => {
          for (const [makeEdit, a, b] of choices) {
            const { parts } = new Topology(machine);
            try {
              machine = edits.applyEdit(machine, makeEdit(parts[a % parts.length], parts[b % parts.length]));
            } catch (error) {
              if (!(error instanceof InputError)) throw error;
            }
          }
          return machine.gpus.every((_, gpu) => new Topology(machine).hostRoute(gpu).hops.length > 0);
        },
      ),
      { numRuns: 60 },
    );
  });

  it('price only what the shop sells', () => {
    expect(['starter-box', 'teaching-rig'].map((id) => priceOf(builtIn(id)))).toEqual([5420, undefined]);
  });

  it('let three small cards on a switch meet the first challenge too', async () => {
    const start = builtIn('starter-box');
    const machine = edits.applyEdit(start, (copy) => {
      copy.gpus.pop();
      copy.switches = [{ id: 'switch0', parent: 'bridge0', link: { generation: 3, width: 1 } }];
      for (const gpu of copy.gpus)
        Object.assign(gpu, { parent: 'switch0', link: { generation: 5, width: 16 } });
    });
    const { facts } = await simulate(
      'training',
      machine,
      trainingParams(machine, { model: '64MiB', batch: 2 ** 20 }),
    );
    expect(facts.throughput.value).toBeGreaterThan(110);
    expect(priceOf(machine)).toBeLessThanOrEqual(5700);
  });
});

describe('a run’s traffic', () => {
  it('has copies that ran together start together, at their measured rates', async () => {
    const flows = flowsOf(await simulate('shared-uplink', builtIn('teaching-rig')));
    expect(flows.map(({ start }) => start)).toEqual([0, flows[0].end, flows[1].end, flows[1].end]);
    expect(flows.map(rateOf)).toEqual([near(26.4), near(26.4), near(13.2), near(13.2)]);
  });

  it('follows the timeline where there is one', async () => {
    const flows = flowsOf(
      await simulate('all-reduce', builtIn('teaching-rig'), { gpus: [0, 1, 3], algorithms: 'ring' }),
    );
    expect(flows).toHaveLength(12);
    expect(flows.filter(({ route }) => route.via)).toHaveLength(8);
  });
});
