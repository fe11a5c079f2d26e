// A machine's links and memories as shared resources, and what a stream of bytes asks of them.
import { at } from '../basics/lists';
import { sum } from '../basics/statistics';
import { clockOf, peakGflops } from '../machine/abilities';
import { linkCeiling } from '../machine/pcie';
import type { Machine } from '../machine/schema';
import { gpuId, Topology, type Hop, type Link } from '../machine/topology';
import { ASSUMED, HOP_LATENCY, MEMORY_LATENCY, NVLINK_SHARE, PCIE, VIRTUAL } from './constants';
import type { Demand, Resource } from './sharing';

type Uses = Demand['uses'];

/** GB/s of payload, one way. */
function usableRate({ id, kind, ceiling }: Link): number {
  const assumed = /^gpu\d+$/.test(id) ? ASSUMED.gpuLink : ASSUMED.switchLink;
  if (kind === 'pcie') return (ceiling ?? linkCeiling(assumed)) * PCIE.payloadShare * PCIE.protocolShare;
  if (kind === 'nvlink') return (ceiling ?? 0) * NVLINK_SHARE;
  return kind === 'socket' ? (ceiling ?? ASSUMED.socketBandwidth) : Infinity;
}

export class Fabric {
  readonly topology: Topology;
  private readonly resources = new Map<string, Resource>();
  private readonly knownLinks = new Map<string, Uses>();

  constructor(readonly machine: Machine) {
    this.topology = new Topology(machine);
  }

  /** The links that bytes cross. `forward` and `back` are what each byte takes of the two directions. */
  links(from: string, to: string, forward = 1, back = PCIE.returnTraffic): Uses {
    const key = `${from} ${to} ${forward}`;
    const known = this.knownLinks.get(key);
    if (known) return known;
    const hops = this.hopsOf(from, to);
    const hostEnd = [from, to].some((id) => this.topology.part(id).kind === 'node');
    const weight = hostEnd && this.machine.system.virtual ? forward / VIRTUAL.share : forward;
    const forwarding = hostEnd ? undefined : this.machine.peers?.acrossSockets;
    const uses = hops.flatMap(({ link, from, to }): Uses => {
      if (link.kind === 'on-chip') return [];
      const ahead = { resource: this.direction(link, to), weight };
      if (link.kind === 'pcie') return [ahead, { resource: this.direction(link, from), weight: back }];
      if (link.kind === 'nvlink') return [ahead];
      // What holds a staged copy back is at its GPUs, so it takes no more of this link than its bytes.
      const between = { ...ahead, weight: 1 };
      return forwarding
        ? [between, { resource: this.resource(`peers towards ${to}`, forwarding), weight }]
        : [between];
    });
    this.knownLinks.set(key, uses);
    return uses;
  }

  /** A GPU's arithmetic, counted in FP32 operations, at the clock that it really reaches. */
  cores(gpu: number): Resource {
    const { card } = at(this.machine.gpus, gpu);
    const clock = this.clockCap(gpu)?.clock ?? clockOf(card);
    return this.resource(`cores of ${gpu}`, (peakGflops(card) * clock * this.leftFree(gpu)) / clockOf(card));
  }

  /** The share of a GPU that other programs leave. */
  leftFree(gpu: number): number {
    const busy = this.machine.faults
      .filter((fault) => fault.effect === 'busy')
      .find((fault) => (fault.at ?? gpuId(gpu)) === gpuId(gpu));
    return 1 - (busy?.share ?? 0);
  }

  /** Peer traffic that would turn round in a switch with ACS redirection climbs to the host bridge instead. */
  private hopsOf(from: string, to: string): Hop[] {
    const { topology } = this;
    const { hops } = topology.route(from, to);
    const above = topology.ancestry(from);
    const turn = topology.part(topology.commonAncestor(from, to) ?? from);
    const redirected =
      turn.kind === 'switch' &&
      at(this.machine.switches, turn.index).acsRedirect &&
      hops[0]?.link.kind === 'pcie';
    return redirected
      ? [...topology.route(from, at(above, -2)).hops, ...topology.route(at(above, -2), to).hops]
      : hops;
  }

  clockCap(gpu: number) {
    const usual = clockOf(at(this.machine.gpus, gpu).card);
    return this.machine.faults
      .filter((fault) => fault.effect === 'clock-cap')
      .find((fault) => (fault.at ?? gpuId(gpu)) === gpuId(gpu) && fault.clock < usual);
  }

  /** A GPU's or a node's memory, which reads and writes share. */
  memory(place: string, weight = 1): Uses {
    const { kind, index } = this.topology.part(place);
    const rate =
      kind === 'gpu'
        ? (at(this.machine.gpus, index).card.memoryBandwidth ?? ASSUMED.gpuMemoryBandwidth) *
          this.leftFree(index)
        : (at(this.machine.nodes, index).memoryBandwidth ?? ASSUMED.hostMemoryBandwidth);
    return [{ resource: this.resource(`memory of ${place}`, rate), weight }];
  }

  /** Microseconds for a request to reach another part's memory, and for the answer to come back. */
  roundTrip(from: string, to: string): number {
    const { hops } = this.topology.route(from, to);
    const unseen = this.machine.system.virtual && hops.some(({ link }) => link.kind === 'pcie');
    return (
      MEMORY_LATENCY +
      2 * sum(hops.map(({ link }) => HOP_LATENCY[link.kind])) +
      (unseen ? VIRTUAL.latency : 0)
    );
  }

  private direction(link: Link, towards: string): Resource {
    return this.resource(`${link.id} towards ${towards}`, usableRate(link));
  }

  private resource(id: string, gigabytesPerSecond: number): Resource {
    const resource = this.resources.get(id) ?? { id, capacity: gigabytesPerSecond * 1000 };
    this.resources.set(id, resource);
    return resource;
  }
}
