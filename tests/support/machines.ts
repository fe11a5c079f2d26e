import { withChanges } from '../../labs/machine/changes';
import { machineFiles, readerFor } from '../../server/content/folders';
import { parseMachineFile } from '../../server/files/machine-file';
import { readText } from '../../server/files/read-text';

export const builtInText = (id) => readText(machineFiles(readerFor()).get(id));
export const builtIn = (id, ...changes) =>
  withChanges(parseMachineFile(id, builtInText(id), id).machine, changes);

export { simulate } from '../../labs/run/simulate';

export const valuesOf = ({ facts }) =>
  Object.fromEntries(Object.entries(facts).map(([name, { value }]) => [name, value]));

export const codesOf = ({ findings }) => findings.map(({ code }) => code);

/** For `toEqual`: any number within a share of this one. */
export const near = (wanted, share = 0.1) => ({
  asymmetricMatch: (value) => Math.abs(value / wanted - 1) <= share,
  toString: () => `near(${wanted})`,
});

/** The text of a two-socket server with this many GPUs, in pairs under switches, with NVLink within each pair. */
export function serverText(count) {
  const link = { generation: 5, width: 16 };
  const card = { name: 'NVIDIA A100-SXM4-80GB', multiprocessors: 108, memory: '80GiB' };
  const pairs = [...Array(count / 2).keys()];
  return JSON.stringify({
    version: 1,
    name: `${count} GPUs`,
    nodes: [{ socket: 0 }, { socket: 1 }],
    bridges: [0, 1].map((node) => ({ id: `bridge${node}`, node })),
    switches: pairs.map((pair) => ({
      id: `switch${pair}`,
      parent: `bridge${Number(pair >= count / 4)}`,
      link,
    })),
    gpus: pairs.flatMap((pair) => Array(2).fill({ parent: `switch${pair}`, link, card })),
    nvlinks: pairs.map((pair) => ({
      ends: [`gpu${2 * pair}`, `gpu${2 * pair + 1}`],
      count: 12,
      bandwidthEach: 25,
    })),
  });
}
