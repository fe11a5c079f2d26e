// The builder's edits. Each changes a copy of the machine, which must then pass as any machine file would.
import { InputError } from '../basics/errors';
import { at, range } from '../basics/lists';
import { parseInput } from '../basics/schemas';
import { allGpus } from '../machine/abilities';
import { MAX_GPUS, type Gpu, type Machine, type PcieLink } from '../machine/schema';
import { gpuId, nodeId, Topology, type Part } from '../machine/topology';
import { machineSchema } from '../machine/validation';
import { DEFAULT_LINK, DEFAULT_NODE, DEFAULT_NVLINK } from './shop';

type Fault = Machine['faults'][number];

export const FAULTS: Record<string, { title: string; on: Part['kind'][]; fault: Fault }> = {
  slow: { title: 'Keeps resending, at 2 GB/s', on: ['gpu', 'switch'], fault: { effect: 'slow', rate: 2 } },
  'flip-bit': { title: 'Flips a bit', on: ['gpu', 'switch'], fault: { effect: 'flip-bit' } },
  zero: {
    title: 'Turns peer traffic to zeros',
    on: ['switch', 'bridge'],
    fault: { effect: 'zero', traffic: 'peer' },
  },
  stall: {
    title: 'Swallows peer traffic',
    on: ['switch', 'bridge'],
    fault: { effect: 'stall', traffic: 'peer' },
  },
  'clock-cap': {
    title: 'Clock stuck at 500 MHz',
    on: ['gpu'],
    fault: { effect: 'clock-cap', clock: 500, reason: 'heat' },
  },
  busy: { title: 'Half taken by another program', on: ['gpu'], fault: { effect: 'busy', share: 0.5 } },
};

export type Edit = (machine: Machine) => unknown;

export function applyEdit(machine: Machine, edit: Edit): Machine {
  const copy = JSON.parse(JSON.stringify(machine)) as Machine;
  edit(copy);
  return parseInput(machineSchema, copy, 'bad-edit');
}

const refuse = (message: string) => new InputError('bad-edit', message);

/** Drops what would stop being true once the parts change. */
export const editableCopy = (machine: Machine) =>
  applyEdit(machine, (copy) => {
    Object.assign(copy, {
      summary: undefined,
      changes: undefined,
      defaults: undefined,
      assumed: undefined,
      notes: [],
    });
    Object.assign(copy.system, { topologyHidden: undefined, managedMemoryOff: undefined });
    for (const part of [...copy.bridges, ...copy.switches, ...copy.gpus]) delete part.address;
    copy.name = `My ${machine.name}`.replace(/^My (My )?/, 'My ').slice(0, 400);
  });

export const pluggedPart = (machine: Machine, { kind, index }: Part) =>
  kind === 'gpu' ? at(machine.gpus, index) : at(machine.switches, index);

function freeId({ bridges, switches }: Machine, prefix: string): string {
  const taken = [...bridges, ...switches].map(({ id }) => id);
  return range(taken.length + 1)
    .map((number) => `${prefix}${number}`)
    .find((id) => !taken.includes(id)) as string;
}

/** The new GPU is a copy of another, and has the same peers. */
export const addGpu =
  (parent: string, like = -1): Edit =>
  (machine) => {
    const { gpus, peers } = machine;
    if (gpus.length === MAX_GPUS) throw refuse(`A machine has ${MAX_GPUS} GPUs at most.`);
    peers?.groups?.find((group) => group.includes(like < 0 ? gpus.length - 1 : like))?.push(gpus.length);
    gpus.push({ ...at(gpus, like), parent });
  };

export const addSwitch =
  (parent: string): Edit =>
  (machine) =>
    machine.switches.push({ id: freeId(machine, 'switch'), parent, link: DEFAULT_LINK });

export const addBridge =
  (node: number): Edit =>
  (machine) =>
    machine.bridges.push({ id: freeId(machine, 'bridge'), node });

export const addSocket: Edit = (machine) => {
  const next = (key: 'socket' | 'number') =>
    1 + Math.max(...machine.nodes.map((node, index) => node[key] ?? index));
  machine.nodes.push({
    ...DEFAULT_NODE,
    socket: next('socket'),
    ...(machine.nodes.some(({ number }) => number) && { number: next('number') }),
  });
  addBridge(machine.nodes.length - 1)(machine);
};

export const move =
  (part: Part, parent: string): Edit =>
  (machine) =>
    (pluggedPart(machine, part).parent = parent);
export const setLink =
  (part: Part, link: PcieLink): Edit =>
  (machine) =>
    (pluggedPart(machine, part).link = link);
export const setCard =
  (gpu: number, card: Gpu['card']): Edit =>
  (machine) =>
    (at(machine.gpus, gpu).card = card);

/** Every GPU's card and link become this one's. */
export const copyToAll =
  (gpu: number): Edit =>
  ({ gpus }) => {
    const { card, link } = at(gpus, gpu);
    for (const other of gpus) Object.assign(other, { card, link });
  };

export const toggleNvlink =
  (a: string, b: string): Edit =>
  (machine) => {
    const others = machine.nvlinks.filter(({ ends }) => !(ends.includes(a) && ends.includes(b)));
    machine.nvlinks =
      others.length < machine.nvlinks.length ? others : [...others, { ends: [a, b], ...DEFAULT_NVLINK }];
  };

export const setFault =
  (id: string, name?: string): Edit =>
  (machine) => {
    const chosen = FAULTS[name ?? ''];
    machine.faults = [
      ...machine.faults.filter((fault) => fault.at !== id),
      ...(chosen ? [{ ...chosen.fault, at: id }] : []),
    ];
  };

export const allowPeers =
  (allowed: boolean): Edit =>
  (machine) =>
    (machine.peers = {
      ...machine.peers,
      groups: allowed ? undefined : [],
      refusal: allowed ? undefined : 'setting',
    });

/** What hung from a switch moves up. GPUs and nodes go by their places, so all that names later ones is renumbered. */
export const remove =
  ({ id, kind, index, parent = '', name }: Part): Edit =>
  (machine) => {
    if (kind === 'gpu' && machine.gpus.length === 1) throw refuse('A machine needs at least one GPU.');
    if (kind !== 'switch' && new Topology(machine).children(id).length > 0)
      throw refuse(`Move or remove what hangs from ${name} first.`);
    const lowered = (place: number) => place - Number(place > index);
    const idOf = kind === 'gpu' ? gpuId : nodeId;
    const renamed = (other: string) => {
      const place = (
        kind === 'gpu' ? allGpus(machine) : kind === 'node' ? range(machine.nodes.length) : []
      ).find((number) => idOf(number) === other);
      return place === undefined ? other : idOf(lowered(place));
    };

    machine.nvlinks = machine.nvlinks
      .filter(({ ends }) => !ends.includes(id))
      .map((nvlink) => ({ ...nvlink, ends: [renamed(nvlink.ends[0]), renamed(nvlink.ends[1])] }));
    machine.faults = machine.faults.filter(
      (fault) => fault.at !== id && !('from' in fault && fault.from === id),
    );
    for (const fault of machine.faults) {
      fault.at &&= renamed(fault.at);
      if ('from' in fault) fault.from &&= renamed(fault.from);
    }
    for (const part of [...machine.gpus, ...machine.switches]) if (part.parent === id) part.parent = parent;
    if (kind === 'node') for (const bridge of machine.bridges) bridge.node = lowered(bridge.node);
    if (kind === 'gpu' && machine.peers) {
      machine.peers.groups &&= machine.peers.groups
        .map((group) => group.filter((gpu) => gpu !== index).map(lowered))
        .filter(({ length }) => length > 1);
    }
    ({
      gpu: machine.gpus,
      switch: machine.switches,
      bridge: machine.bridges,
      node: machine.nodes,
      nvswitch: [],
    })[kind].splice(index, 1);
  };
