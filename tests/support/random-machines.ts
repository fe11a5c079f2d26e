import fc from 'fast-check';
import { machineSchema } from '../../labs/machine/validation';

const link = fc.record({ generation: fc.integer({ min: 1, max: 6 }), width: fc.constantFrom(1, 4, 8, 16) });
const plugged = fc.record({ parentChoice: fc.nat(), link });

/** Any tree of up to 4 nodes, 6 switches and 16 GPUs, with NVLink between some neighbours. */
export const anyMachine = fc
  .record({
    nodes: fc.array(fc.record({ socket: fc.nat(1), memoryBandwidth: fc.integer({ min: 10, max: 300 }) }), {
      minLength: 1,
      maxLength: 4,
    }),
    socketBandwidth: fc.integer({ min: 5, max: 100 }),
    bridges: fc.array(fc.nat(), { minLength: 1, maxLength: 5 }),
    switches: fc.array(plugged, { maxLength: 6 }),
    gpus: fc.array(plugged, { minLength: 1, maxLength: 16, size: 'max' }),
    nvlinked: fc.uniqueArray(fc.nat(14), { maxLength: 3 }),
  })
  .map(({ bridges, switches, gpus, nvlinked, ...rest }) => {
    const ids = [
      ...bridges.map((_, index) => `bridge${index}`),
      ...switches.map((_, index) => `switch${index}`),
    ];
    const card = { name: 'A GPU', multiprocessors: 20, memory: '8GiB', memoryBandwidth: 500 };
    return machineSchema.parse({
      ...rest,
      version: 1,
      name: 'Random',
      bridges: bridges.map((node, index) => ({ id: ids[index], node: node % rest.nodes.length })),
      switches: switches.map(({ parentChoice, link }, index) => ({
        id: `switch${index}`,
        parent: ids[parentChoice % (bridges.length + index)],
        link,
      })),
      gpus: gpus.map(({ parentChoice, link }) => ({ parent: ids[parentChoice % ids.length], link, card })),
      nvlinks: nvlinked
        .filter((gpu) => gpu + 1 < gpus.length)
        .map((gpu) => ({ ends: [`gpu${gpu}`, `gpu${gpu + 1}`], count: 2, bandwidthEach: 25 })),
    });
  });
