// Shared by the kinds of question that are asked about a machine's map.
import { unknownName } from '../../labs/basics/errors';
import { gpus } from '../../labs/definition/params';
import type { Topology } from '../../labs/machine/topology';

/** No more than a matrix has room for. */
export const severalGpus = gpus('', { least: 2, most: 8, initial: [] }).schema;

export function checkParts(topology: Topology, ids: string[]): void {
  const unknown = ids.find((id) => !topology.has(id));
  if (unknown === undefined) return;
  const known = topology.parts.map(({ id }) => id);
  throw unknownName('part', unknown, known);
}
