// A machine's named changes: a new driver, a card moved. Each is an edit of the description, and nothing else.
import { InputError, messageOf, unknownName } from '../basics/errors';
import { at, unique } from '../basics/lists';
import { parseInput } from '../basics/schemas';
import type { Machine } from './schema';
import { machineSchema } from './validation';

type Tree = Record<string, unknown>;

function edit(root: Tree, path: string, value: unknown): void {
  const keys = path.split('.');
  let tree = root;
  for (const key of keys.slice(0, -1)) {
    if (!Object.hasOwn(tree, key) && !Array.isArray(tree)) tree[key] = {};
    const next = Object.hasOwn(tree, key) ? tree[key] : undefined;
    if (typeof next !== 'object' || next === null) throw new Error(`there is no "${key}" in "${path}"`);
    tree = next as Tree;
  }
  const last = at(keys, -1);
  if (Array.isArray(tree) && !(Number(last) <= tree.length))
    throw new Error(`there is no "${last}" in "${path}"`);
  if (value !== null) tree[last] = JSON.parse(JSON.stringify(value));
  else if (Array.isArray(tree)) tree.splice(Number(last), 1);
  else delete tree[last];
}

/** The changes are made in the file's order, so that the order of asking makes no difference. */
export function withChanges(machine: Machine, ids: string[] = []): Machine {
  if (ids.length === 0) return machine;
  const known = Object.entries(machine.changes ?? {});
  const stranger = ids.find((id) => !known.some(([name]) => name === id));
  if (stranger !== undefined) throw unknownName('change', stranger, Object.keys(machine.changes ?? {}));
  const copy = JSON.parse(JSON.stringify(machine)) as Tree;
  try {
    for (const [, { set }] of known.filter(([name]) => ids.includes(name))) {
      for (const [path, value] of Object.entries(set)) edit(copy, path, value);
    }
    return parseInput(machineSchema, copy, 'bad-change');
  } catch (error) {
    throw new InputError('bad-change', `${unique(ids).join(' with ')} cannot be made: ${messageOf(error)}`);
  }
}
