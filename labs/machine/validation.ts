import { machineFields, type Machine } from './schema';

type Complain = (path: (string | number)[], message: string) => void;

function checkTree(machine: Machine, complain: Complain): void {
  const parents = new Map<string, string | undefined>();
  for (const list of ['bridges', 'switches'] as const) {
    machine[list].forEach((part, index) => {
      const path = [list, index, 'id'];
      if (/^((gpu|node)\d+|nvswitch)$/.test(part.id)) complain(path, `the id "${part.id}" is reserved`);
      if (parents.has(part.id)) complain(path, `two parts have the id "${part.id}"`);
      parents.set(part.id, 'parent' in part ? part.parent : undefined);
    });
  }
  const numbers = machine.nodes.map(({ number }, index) => number ?? index);
  numbers.forEach((number, index) => {
    if (numbers.indexOf(number) < index) complain(['nodes', index], `two nodes have the number ${number}`);
  });
  machine.bridges.forEach(({ node }, index) => {
    if (node >= machine.nodes.length) complain(['bridges', index, 'node'], `there is no node ${node}`);
  });
  for (const list of ['switches', 'gpus'] as const) {
    machine[list].forEach(({ parent, link }, index) => {
      const path = [list, index, 'parent'];
      if (!parents.has(parent)) complain(path, `no bridge or switch has the id "${parent}"`);
      let above: string | undefined = parent;
      for (let steps = 0; above && steps <= parents.size; steps++) above = parents.get(above);
      if (above) complain(path, 'these switches form a loop that never reaches a bridge');
      if (link && (link.width > (link.maxWidth ?? 32) || link.generation > (link.maxGeneration ?? 6))) {
        complain([list, index, 'link'], 'a link cannot run above its maximum');
      }
    });
  }
}

function checkReferences(machine: Machine, complain: Complain): void {
  const gpus = machine.gpus.map((_, index) => `gpu${index}`);
  const joined = new Set<string>();
  machine.nvlinks.forEach(({ ends }, index) => {
    const path = ['nvlinks', index, 'ends'];
    const stranger = ends.find((end) => end !== 'nvswitch' && !gpus.includes(end));
    const pair = ends.toSorted().join(' and ');
    if (stranger) complain(path, `"${stranger}" is neither a GPU of this machine nor "nvswitch"`);
    if (ends[0] === ends[1]) complain(path, 'an NVLink needs two different ends');
    if (joined.has(pair)) complain(path, `${pair} are joined twice; raise "count" instead`);
    joined.add(pair);
  });
  const nodes = machine.nodes.map((_, index) => `node${index}`);
  const parts = [...gpus, ...nodes, ...[...machine.bridges, ...machine.switches].map(({ id }) => id)];
  machine.faults.forEach((fault, index) => {
    const capped = fault.effect === 'clock-cap' || fault.effect === 'busy';
    for (const [key, id] of Object.entries({ at: fault.at, from: capped ? undefined : fault.from })) {
      if (id === undefined || (capped ? gpus : parts).includes(id)) continue;
      complain(['faults', index, key], `no ${capped ? 'GPU' : 'part'} has the id "${id}"`);
    }
    if (fault.effect === 'slow' && !fault.rate) complain(['faults', index], 'a "slow" fault needs a "rate"');
  });
  machine.peers?.groups?.forEach((group, index) => {
    const stranger = group.find((gpu) => gpu >= gpus.length);
    if (stranger !== undefined) complain(['peers', 'groups', index], `there is no GPU ${stranger}`);
  });
}

export const machineSchema = machineFields.superRefine((machine, context) => {
  const complain: Complain = (path, message) => context.addIssue({ code: 'custom', path, message });
  checkTree(machine, complain);
  checkReferences(machine, complain);
});
