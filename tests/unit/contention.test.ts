import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sum } from '../../labs/basics/statistics';
import { MiB } from '../../labs/basics/units';
import { pairsOf } from '../../labs/machine/path-classes';
import { Topology } from '../../labs/machine/topology';
import { Fabric } from '../../labs/simulator/fabric';
import { fairRates } from '../../labs/simulator/sharing';
import { Simulator } from '../../labs/simulator/simulator';
import { builtIn } from '../support/machines';
import { anyMachine } from '../support/random-machines';

const anyCopies = fc.array(fc.record({ gpu: fc.nat(), node: fc.nat(), upload: fc.boolean() }), {
  minLength: 1,
  maxLength: 10,
});
const BYTES = 16 * MiB;

/** Turns random numbers into a GPU and a node that the machine has. */
function fitToMachine(machine, copies) {
  return copies.map((copy) => {
    const gpu = copy.gpu % machine.gpus.length;
    const node = copy.node % machine.nodes.length;
    const ends = [`node${node}`, `gpu${gpu}`];
    return { ...copy, gpu, node, ends: copy.upload ? ends : ends.reverse() };
  });
}

/** Starts all the copies, and gives the microsecond at which each ended. */
async function finishTimes(machine, copies) {
  const runtime = new Simulator(machine);
  const timed = copies.map(({ gpu, node, upload }) => {
    const stream = runtime.streamCreate(gpu);
    const start = runtime.eventCreate(gpu);
    const end = runtime.eventCreate(gpu);
    const buffers = [runtime.malloc(gpu, BYTES), runtime.mallocHost(gpu, BYTES, node)];
    const queued = runtime.host.now();
    runtime.eventRecord(start, stream);
    runtime.memcpyAsync(...(upload ? buffers : buffers.reverse()), stream);
    runtime.eventRecord(end, stream);
    return { stream, time: () => queued + runtime.eventElapsedTime(start, end) };
  });
  for (const { stream } of timed) await runtime.streamSynchronize(stream);
  return timed.map(({ time }) => time());
}

it('carries no more over any link, either way, than its ceiling', () =>
  fc.assert(
    fc.asyncProperty(anyMachine, anyCopies, async (machine, given) => {
      const topology = new Topology(machine);
      const copies = fitToMachine(machine, given);
      const times = await finishTimes(machine, copies);
      const users = new Map();
      copies.forEach(({ ends }, index) => {
        for (const { link, to } of topology.route(...ends).hops) {
          const key = `${link.id} ${to}`;
          users.set(key, { link, ended: [...(users.get(key)?.ended ?? []), times[index]] });
        }
      });
      for (const { link, ended } of users.values()) {
        // By the moment that its nth copy ended, a link had carried at least n copies.
        for (const [earlier, time] of ended.sort((a, b) => a - b).entries()) {
          expect(((earlier + 1) * BYTES) / time / 1000).toBeLessThanOrEqual(link.ceiling ?? Infinity);
        }
      }
    }),
  ));

it('never speeds up a lone copy by adding others', () =>
  fc.assert(
    fc.asyncProperty(anyMachine, anyCopies, async (machine, given) => {
      const copies = fitToMachine(machine, given);
      const [alone] = await finishTimes(machine, copies.slice(0, 1));
      const [withOthers] = await finishTimes(machine, copies);
      expect(withOthers).toBeGreaterThanOrEqual(alone * (1 - 1e-9));
    }),
  ));

it('shares max-min fairly: nothing is over-full, and each flow is the fastest on something full', () =>
  fc.assert(
    fc.property(anyMachine, anyCopies, (machine, given) => {
      const fabric = new Fabric(machine);
      const flows = fitToMachine(machine, given).map(({ ends, node }) => ({
        uses: [...fabric.links(...ends), ...fabric.memory(`node${node}`)],
        limit: Infinity,
      }));
      const rates = fairRates(flows);
      const weights = (resource) =>
        flows.map(({ uses }) => sum(uses.map((use) => (use.resource === resource ? use.weight : 0))));
      const fullness = (resource) =>
        sum(weights(resource).map((weight, index) => weight * rates[index])) / resource.capacity;
      flows.forEach(({ uses }, index) => {
        for (const { resource } of uses) expect(fullness(resource)).toBeLessThan(1 + 1e-9);
        const leads = (resource) =>
          weights(resource).every((weight, other) => !weight || rates[other] <= rates[index] * (1 + 1e-9));
        expect(uses.some(({ resource }) => fullness(resource) > 1 - 1e-9 && leads(resource))).toBe(true);
      });
    }),
  ));

it('gives the same class, ceiling and route in both directions', () =>
  fc.assert(
    fc.property(anyMachine, (machine) => {
      const topology = new Topology(machine);
      const route = (from, to) => {
        const { hops, ceiling } = topology.route(`gpu${from}`, `gpu${to}`);
        return [topology.pathClass(from, to), ceiling, hops.map(({ link }) => link.id).sort()].join();
      };
      const pairs = pairsOf([...machine.gpus.keys()]);
      expect(pairs.map(([a, b]) => route(a, b))).toEqual(pairs.map(([a, b]) => route(b, a)));
    }),
  ));

it('gives two GPUs behind one switch half each, and all of it once the uplink is wide enough', async () => {
  const rig = builtIn('teaching-rig');
  const uploads = [0, 1].map((gpu) => ({ gpu, node: 0, upload: true }));
  const [alone] = await finishTimes(rig, uploads.slice(0, 1));
  for (const time of await finishTimes(rig, uploads)) expect(time / alone).toBeCloseTo(2, 1);

  const switches = rig.switches.with(0, { ...rig.switches[0], link: { generation: 5, width: 16 } });
  for (const time of await finishTimes({ ...rig, switches }, uploads)) expect(time / alone).toBeCloseTo(1, 1);
});

it('classes the shipped servers as nvidia-smi would', () => {
  const firstRow = (id) =>
    builtIn(id)
      .gpus.map((_, gpu) => new Topology(builtIn(id)).pathClass(0, gpu))
      .join(' ');
  expect(firstRow('teaching-rig')).toBe('X PIX PHB NODE SYS SYS SYS');
  expect(firstRow('dual-socket-8-gpu')).toBe('X PIX NODE NODE SYS SYS SYS SYS');
  expect(firstRow('nvswitch-8-gpu')).toBe(`X${' NV18'.repeat(7)}`);
});
