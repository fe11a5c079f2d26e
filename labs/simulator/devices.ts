// The devices that one process sees: CUDA's numbering of them, their slices, and their access to each other.
import { Unsupported } from '../basics/errors';
import { at, range } from '../basics/lists';
import { allGpus, busAddressOf, canPeer, sliceSize } from '../machine/abilities';
import type { Machine, Refusal } from '../machine/schema';
import { NVSWITCH } from '../machine/topology';
import { cudaError } from '../runtime/cuda-error';
import { PeerAccess } from '../runtime/peer-access';
import type { Phase } from '../runtime/phase';
import { FIRST_SLICE } from '../runtime/runtime';
import { MOST_PEERS } from './constants';

/** `share` is its part of the GPU's multiprocessors. */
export interface Device {
  device: number;
  gpu: number;
  share: number;
}

export class Devices {
  readonly access = new PeerAccess();
  /** The machine's GPUs, by ordinal. */
  readonly visible: number[];
  /** The GPUs on which the process has a context. */
  readonly inUse = new Set<number>();
  private readonly processors = new Map<number, Device>();

  /** A machine lists its GPUs in CUDA's usual order, the fastest first. */
  constructor(
    private readonly machine: Machine,
    { visible, order }: Pick<Phase, 'visible' | 'order'>,
  ) {
    const byBus = (a: number, b: number) => busAddressOf(machine, a).localeCompare(busAddressOf(machine, b));
    this.visible = visible ?? (order === 'PCI_BUS_ID' ? allGpus(machine).sort(byBus) : allGpus(machine));
    this.visible.forEach((gpu, device) => this.processors.set(device, { device, gpu, share: 1 }));
  }

  get(device: number): Device {
    const processor = this.processors.get(device);
    if (!processor) throw cudaError('INVALID_DEVICE', `There is no GPU ${device}`);
    return processor;
  }

  /** As `get`, for a call that makes a context. */
  use(device: number): Device {
    this.inUse.add(this.get(device).gpu);
    return this.get(device);
  }

  slice(device: number, count: number) {
    const { gpu } = this.use(device);
    const whole = at(this.machine.gpus, gpu).card.multiprocessors;
    const multiprocessors = sliceSize(this.machine, gpu, count);
    if (multiprocessors === 0)
      throw new Unsupported(`The driver cannot cut GPU ${device} into ${count} slices.`);
    return range(Math.min(count, Math.floor(whole / multiprocessors))).map(() => {
      const slice = FIRST_SLICE + this.processors.size - this.visible.length;
      this.processors.set(slice, { device: slice, gpu, share: multiprocessors / whole });
      return { device: slice, multiprocessors };
    });
  }

  canPeer(device: number, peer: number): boolean {
    return canPeer(this.machine, this.get(device).gpu, this.get(peer).gpu);
  }

  refusal(): Refusal {
    const { groups, refusal } = this.machine.peers ?? {};
    return refusal ?? (groups ? 'unknown' : 'gpu');
  }

  enable(device: number, peer: number): void {
    if (device === peer) throw cudaError('INVALID_CONTEXT', 'A GPU cannot be its own peer');
    if (!this.canPeer(device, peer))
      throw cudaError('PEER_ACCESS_UNSUPPORTED', `GPU ${device} cannot reach GPU ${peer}`);
    if (this.access.of(device).has(peer))
      throw cudaError('PEER_ACCESS_ALREADY_ENABLED', 'Peer access is on already');
    const switched = this.machine.nvlinks.some(({ ends }) => ends.includes(NVSWITCH));
    const connections = (end: number) => this.visible.filter((_, other) => this.joined(end, other)).length;
    if (
      !switched &&
      !this.joined(device, peer) &&
      [device, peer].some((end) => connections(end) >= MOST_PEERS)
    ) {
      throw cudaError('TOO_MANY_PEERS', `A GPU can have ${MOST_PEERS} peers at once`);
    }
    for (const end of [device, peer]) this.use(end);
    this.access.of(device).add(peer);
  }

  disable(device: number, peer: number): void {
    if (!this.access.of(device).delete(peer))
      throw cudaError('PEER_ACCESS_NOT_ENABLED', 'Peer access is not on');
  }

  joined(a: number, b: number): boolean {
    return this.access.of(a).has(b) || this.access.of(b).has(a);
  }
}
