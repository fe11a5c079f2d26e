// What each kind of copy costs on a machine, and what it does to memory when it ends.
import { at } from '../basics/lists';
import { gpuId } from '../machine/topology';
import type { Memory } from '../runtime/runtime';
import {
  ASSUMED,
  DRIVER_STAGING,
  GPU,
  MANAGED,
  MEMCPY_EFFICIENCY,
  NOISE,
  NVLINK_COPY,
  STAGING,
} from './constants';
import type { MachineState } from './machine-state';
import type { Migration } from './managed-pages';
import type { Flow, Operation } from './scheduler';

/** The host memory that the driver stages a copy through, if it must: between GPUs with no peer access. */
function stopover(
  { devices, fabric }: MachineState,
  destination: Memory,
  source: Memory,
): string | undefined {
  if (destination.kind !== 'device' || source.kind !== 'device') return undefined;
  const from = devices.get(source.device ?? 0);
  const to = devices.get(destination.device ?? 0);
  return from.gpu === to.gpu || devices.joined(from.device, to.device)
    ? undefined
    : fabric.topology.hostOf(from.gpu);
}

function stagedLinks({ fabric, machine }: MachineState, from: string, via: string, to: string): Flow['uses'] {
  // Where the legs take turns, each link stands idle for half of the time.
  const turns = machine.peers?.stagingOverlap === false ? 2 : 1;
  const weights = [turns / DRIVER_STAGING.share, turns * DRIVER_STAGING.returnTraffic] as const;
  return [
    ...fabric.links(from, via, ...weights),
    ...fabric.memory(via, 2),
    ...fabric.links(via, to, ...weights),
  ];
}

export function copyOperation(
  hardware: MachineState,
  destination: Memory,
  source: Memory,
  gpu: number,
): Operation {
  const { fabric, memories, faults } = hardware;
  const here = gpuId(gpu);
  const from = hardware.placeOf(source, gpu);
  const to = hardware.placeOf(destination, gpu);
  const read = memories.view(source);
  const written = memories.view(destination);
  const via = stopover(hardware, destination, source);
  const hits = via
    ? [
        ...faults.hitting({ from, to: via, path: 'engine', operation: 'write' }),
        ...faults.hitting({ from: via, to, path: 'engine', operation: 'read' }),
      ]
    : faults.hitting({ from, to, path: 'engine', operation: to === here ? 'read' : 'write' });

  const weight = from === to ? hardware.memoryWeight(gpu, 2 * source.bytes, MEMCPY_EFFICIENCY) : 1;
  const links = via ? stagedLinks(hardware, from, via, to) : fabric.links(from, to);
  const uses = links.concat(fabric.memory(from, weight), fabric.memory(to, weight));
  const nvlink = fabric.topology.route(from, to).hops[0]?.link.kind === 'nvlink';
  // A read waits for its answer. A write is posted, and waits for nothing.
  const wait = via ? DRIVER_STAGING.latency : fabric.roundTrip(here, from) + (nvlink ? NVLINK_COPY : 0);

  // One engine serves each direction, where the GPU has two. A copy within the GPU needs neither.
  const engines = hardware.card(gpu).copyEngines ?? ASSUMED.copyEngines;
  return {
    engine: from === to ? undefined : `${gpu} ${engines > 1 && to === here ? 'in' : 'out'}`,
    delay: hardware.noisy(GPU.copy + wait),
    flows: [{ bytes: hardware.noisy(source.bytes), uses, limit: faults.limit(hits) }],
    finish: () => faults.deliver(written, read, hits),
  };
}

/** A copy that one of `threads` CPU threads feeds through pinned chunks, and cannot outrun. */
export function pageableCopyOperation(
  hardware: MachineState,
  destination: Memory,
  source: Memory,
  gpu: number,
  threads: number,
): Operation {
  const { fabric, memories, machine } = hardware;
  const copy = copyOperation(hardware, destination, source, gpu);
  const upload = source.kind === 'pageable';
  const host = memories.placeOf(upload ? source : destination);
  const node = at(machine.nodes, fabric.topology.part(host).index);
  const alone = (upload ? node.coreReadRate : node.coreWriteRate) ?? ASSUMED.coreRate;
  const turn = Math.min(1, (node.cpus || ASSUMED.cpus) / threads);
  const crowding = 1 + STAGING.contention[upload ? 'read' : 'write'] * (threads - 1);
  const limit =
    (1000 * alone * turn * STAGING.coreShare) / crowding / (1 + (NOISE.cpu / 4) * hardware.random());
  const flows = copy.flows?.map((flow) => ({
    ...flow,
    limit: Math.min(flow.limit, limit),
    uses: [...flow.uses, ...fabric.memory(host, STAGING.passes - 1)],
  }));
  return { ...copy, engine: undefined, flows };
}

export function memsetOperation(
  hardware: MachineState,
  destination: Memory,
  word: number,
  gpu: number,
): Operation {
  const written = hardware.memories.view(destination);
  const uses = hardware.fabric.memory(hardware.placeOf(destination, gpu), 1 / MEMCPY_EFFICIENCY);
  return {
    delay: hardware.noisy(GPU.kernel),
    flows: [{ bytes: hardware.noisy(destination.bytes), uses, limit: Infinity }],
    finish: () => written.fill(word),
  };
}

/** Managed pages on the move. Unless page faults drive it, it goes as fast as a pinned copy. */
export function migrationOperation(
  hardware: MachineState,
  { moves, evicts }: Migration,
  byFaults: boolean,
): Operation {
  const { fabric } = hardware;
  const limit = byFaults ? 1000 * (evicts ? MANAGED.evictingRate : MANAGED.faultRate) : Infinity;
  return {
    delay: hardware.noisy(moves.length > 0 ? MANAGED.faultLatency : GPU.copy),
    flows: moves.map(({ from, to, bytes }) => ({
      bytes: hardware.noisy(bytes),
      uses: [...fabric.links(from, to), ...fabric.memory(from), ...fabric.memory(to)],
      limit,
    })),
    finish: () => undefined,
  };
}
