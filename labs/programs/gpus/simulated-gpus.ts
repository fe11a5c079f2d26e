// Simulated GPUs. Each operation has its effect on the sandbox's memory as soon as it is queued, which is one of the
// orders that CUDA allows. The simulator gives it its time, and the history judges whether another order would differ.
import { at } from '../../basics/lists';
import { Hung } from '../../basics/errors';
import { managedMode } from '../../machine/abilities';
import { MANAGED_BLOCK_BYTES, PAGE_BYTES, WORD, type Memory } from '../../runtime/memory';
import type { KernelTrace, SimulatedProgramRuntime, TimedOperation } from '../../runtime/program-runtime';
import type { Advice, GpuEvent } from '../../runtime/runtime';
import { RUNTIME_VERSION, type DeviceAttribute } from '../definition/cuda-constants';
import { READ, WRITE, writes, type AccessMode } from '../definition/layout';
import { Fatal, lineOf } from '../definition/problems';
import type { Location } from '../definition/program';
import { Contents } from '../kernel/contents';
import type { LaunchRequest } from '../kernel/context';
import { ByteSet } from '../races/byte-set';
import type { Footprint } from '../races/footprint';
import { History } from '../races/history';
import { isAfter, join, type Device, type Operation, type ProgramStream } from '../races/operation';
import { describeAllocation, type Allocation, type Stretch } from '../sandbox/allocation';
import { describedAttributes } from './described-attributes';
import type { AllocationRequest, Gpus, Surroundings } from './gpus';
import { memoryOf, wholeWords } from './handles';
import { SimulatedKernels } from './simulated-kernels';
import { copyLabel, HOST_LANE, setLabel } from './timeline';

const NEVER_PRINTED =
  'A kernel printed something that never appeared, because the program ended without waiting for it. Call cudaDeviceSynchronize after the launch.';

function footprintOf(
  operation: Operation,
  { allocation, address, bytes }: Stretch,
  mode: AccessMode,
): Footprint[] {
  // The host is done with pageable memory by the time that a call returns.
  if (!allocation || allocation.kind === 'pageable') return [];
  return [{ operation, allocation, mode, bytes: ByteSet.of(address - allocation.start, bytes) }];
}

export class SimulatedGpus implements Gpus {
  private readonly history: History;
  private readonly contents: Contents;
  private readonly kernels: SimulatedKernels;
  private readonly attributes = new Map<Device, Record<DeviceAttribute, number>>();
  private readonly variables = new Map<string, Allocation>();
  private readonly timings = new WeakMap<Operation, TimedOperation>();
  /** By stream: its latest kernel, if that runs on a GPU that cannot page. */
  private readonly kernelsWithoutPaging = new Map<ProgramStream, Operation>();
  /** Stands for all of the host's ordinary memory. */
  private readonly pageable: Memory;

  constructor(
    private readonly surroundings: Surroundings,
    readonly runtime: SimulatedProgramRuntime,
  ) {
    const { machine, sandbox, hostClock, problems } = surroundings;
    this.history = new History(hostClock, problems);
    this.contents = new Contents(
      sandbox,
      machine.faults.some(({ effect }) => effect === 'stale'),
    );
    this.pageable = runtime.mallocPageable(WORD);
    this.kernels = new SimulatedKernels(surroundings, runtime, this.contents, {
      variable: (index, device) => this.variable(index, device),
      attribute: (name, device) => this.attribute(name, device),
      stopped: (footprints) => {
        this.history.keep(footprints);
        this.watch(footprints);
      },
      ended: (operation, name, footprints, trace) => this.kernelEnded(operation, name, footprints, trace),
    });
  }

  get running() {
    return this.kernels.running;
  }

  get fault() {
    return this.kernels.fault;
  }

  now(): number {
    const instructions = this.surroundings.sandbox.takeCount('__lanelab_host_instructions');
    if (instructions > 0) this.runtime.runHostInstructions(instructions);
    return this.runtime.host.now();
  }

  sleep(microseconds: number): void {
    void this.runtime.host.sleep(microseconds);
  }

  attribute(name: DeviceAttribute, device: Device): number {
    const attributes = this.attributes.get(device) ?? describedAttributes(this.surroundings.machine, device);
    this.attributes.set(device, attributes);
    return attributes[name];
  }

  driverVersion(): number {
    return RUNTIME_VERSION;
  }

  memoryInfo(device: Device) {
    const { maxBytes, liveBytes } = this.surroundings.addresses;
    const { free, total } = this.runtime.memGetInfo(device.ordinal);
    return { free: Math.min(free, maxBytes - liveBytes), total };
  }

  allocate(request: AllocationRequest, { ordinal }: Device): Allocation {
    const { runtime } = this;
    const { addresses, sandbox } = this.surroundings;
    const bytes = wholeWords(request.bytes);
    const allocators = {
      device: 'malloc',
      pinned: 'mallocHost',
      managed: 'mallocManaged',
      pageable: 'mallocHost',
    } as const;
    const allocation = addresses.allocate({
      ...request,
      memory: runtime[allocators[request.kind]](ordinal, bytes),
    });
    if (request.kind === 'device' && request.madeBy === 'cuda') this.contents.addUnwritten(allocation);
    else sandbox.slice(allocation.start, allocation.bytes).fill(0);
    return allocation;
  }

  register(_address: number, bytes: number, device: Device): Memory {
    return this.runtime.mallocHost(device.ordinal, wholeWords(bytes));
  }

  free(allocation: Allocation): void {
    if (allocation.memory) this.runtime.free(allocation.memory);
    this.history.forget(allocation);
  }

  variable(index: number, device: Device): Allocation {
    const key = `${index} ${device.number}`;
    const known = this.variables.get(key);
    if (known) return known;
    const { sandbox } = this.surroundings;
    const { name, bytes, location } = at(sandbox.program.variables, index);
    const allocation = this.allocate(
      { kind: 'device', madeBy: 'declaration', bytes, name, allocatedAt: location, device: device.number },
      device,
    );
    const firstValue = sandbox.word(sandbox.addressOf('__lanelab_first_values') + index * WORD);
    if (firstValue) sandbox.bytes.copyWithin(allocation.start, firstValue, firstValue + bytes);
    this.variables.set(key, allocation);
    return allocation;
  }

  /** Always a new one, since a wait that is held up behind a kernel may still need the old. */
  record({ handle }: ProgramStream): GpuEvent {
    const event = this.runtime.eventCreate(handle.device);
    this.runtime.eventRecord(event, handle);
    return event;
  }

  copy(operation: Operation, destination: Stretch, source: Stretch): void {
    if (this.fault) return;
    const { sandbox } = this.surroundings;
    const { handle } = operation.stream;
    const { address, bytes } = source;
    const to = memoryOf(destination) ?? { ...this.pageable, bytes };
    const from = memoryOf(source) ?? { ...this.pageable, bytes };
    this.checkOrder(operation, [
      ...footprintOf(operation, source, READ),
      ...footprintOf(operation, destination, WRITE),
    ]);

    const faultyCopy = this.runtime.faultyCopy(to, from, handle);
    this.beforeWrite(destination);
    if (faultyCopy)
      faultyCopy(
        sandbox.slice(destination.address, bytes),
        sandbox.slice(address, bytes),
        this.contents.earlier(source.allocation, address, bytes),
      );
    else sandbox.bytes.copyWithin(destination.address, address, address + bytes);
    this.runtime.memcpyAsync(to, from, handle);
    this.noteTimes(copyLabel(destination, source), operation);
  }

  set(operation: Operation, destination: Stretch, byte: number): void {
    const memory = memoryOf(destination);
    if (this.fault || !memory) return;
    this.checkOrder(operation, footprintOf(operation, destination, WRITE));
    this.beforeWrite(destination);
    this.surroundings.sandbox.slice(destination.address, destination.bytes).fill(byte);
    this.runtime.memsetBytesAsync(memory, byte, operation.stream.handle);
    this.noteTimes(setLabel(destination), operation);
  }

  prefetch(operation: Operation, pages: Stretch, to?: Device): void {
    const memory = memoryOf(pages);
    if (!memory) return;
    this.runtime.memPrefetchAsync(memory, to?.ordinal ?? 'cpu', operation.stream.handle);
    if (pages.allocation) this.surroundings.addresses.watch(pages.allocation.start, pages.allocation.bytes);
    this.noteTimes(`prefetch ${pages.allocation?.name ?? ''}`.trim(), operation);
  }

  advise(pages: Stretch, advice: Advice, change: 'set' | 'unset', about?: Device): void {
    const memory = memoryOf(pages);
    if (!memory) return;
    if (change === 'set') this.runtime.memAdvise(memory, advice, about?.ordinal ?? 'cpu');
    else this.runtime.unsetAdvice(memory, advice, about?.ordinal ?? 'cpu');
  }

  launch(operation: Operation, request: LaunchRequest) {
    const { machine, addresses } = this.surroundings;
    if (managedMode(machine, operation.stream.device.gpu) === 'limited') {
      this.kernelsWithoutPaging.set(operation.stream, operation);
      for (const { kind, start, bytes } of addresses.live()) {
        if (kind === 'managed') addresses.watch(start, bytes);
      }
    }
    return this.kernels.launch(operation, request);
  }

  hostTouches({ allocation, address, bytes }: Required<Stretch>, mode: AccessMode, at?: Location): boolean {
    const offset = address - allocation.start;
    const page = offset - (address % PAGE_BYTES);
    const unfinished = this.history.unfinished(allocation, page, Math.max(PAGE_BYTES, offset + bytes - page));
    const { signallers, races } = this.history.checkHost(unfinished, offset, bytes, mode, at);
    for (const signaller of signallers) this.catchUpWith(signaller);
    if (allocation.kind === 'managed') this.faultIn(allocation, offset, bytes, mode, at);
    return races || !unfinished.some((past) => writes(mode) || writes(past.mode));
  }

  hostMoves(bytes: number): void {
    this.runtime.runHostCopy(bytes);
  }

  hostWaited(): void {
    this.kernels.print('waited-for');
  }

  finish(streams: ProgramStream[], ended: 'by-itself' | 'stopped') {
    if (ended === 'stopped') this.kernels.print('all');
    try {
      for (const { handle } of streams) this.runtime.streamWait(handle);
    } catch (error) {
      // What never ends is drawn up to this moment.
      if (!(error instanceof Hung)) throw error;
    }
    return {
      notes: this.kernels.hasUnprinted ? [NEVER_PRINTED] : [],
      simulatedOnly: this.kernels.simulatedOnly,
    };
  }

  private kernelEnded(operation: Operation, name: string, footprints: Footprint[], trace: KernelTrace): void {
    const { handle } = operation.stream;
    // It cannot end before the flags that it has read are set.
    for (const { stream } of this.checkOrder(operation, footprints))
      this.runtime.streamWaitEvent(handle, this.record(stream));
    this.runtime.launchTraced(name, trace, handle);
    this.noteTimes(name, operation);
  }

  private checkOrder(operation: Operation, footprints: Footprint[]): Operation[] {
    this.watch(footprints);
    return this.history.record(operation, footprints);
  }

  /** The host must ask again before it touches what a GPU has. A managed page takes its neighbours with it. */
  private watch(footprints: Footprint[]): void {
    const { addresses } = this.surroundings;
    for (const { allocation, bytes } of footprints) {
      if (allocation.kind === 'managed') addresses.watch(allocation.start, allocation.bytes);
      if (allocation.kind === 'pinned' && bytes.size > 0)
        addresses.watch(allocation.start + bytes.start, bytes.end - bytes.start);
    }
  }

  private beforeWrite({ allocation, address, bytes }: Stretch): void {
    if (!allocation || allocation.kind === 'pageable') return;
    this.contents.keepEarlier(
      allocation,
      address - allocation.start,
      this.surroundings.sandbox.slice(address, bytes),
    );
    this.contents.writtenSoFar(allocation)?.add(address - allocation.start, bytes);
  }

  /** The host has seen a kernel's flag, so its clock moves on to when that was set. */
  private catchUpWith(signaller: Operation): void {
    const timed = this.timings.get(signaller);
    this.now();
    if (timed) this.runtime.waitForOperation(timed);
    join(this.surroundings.hostClock, signaller.clock);
  }

  private faultIn(
    allocation: Allocation,
    offset: number,
    bytes: number,
    mode: AccessMode,
    at?: Location,
  ): void {
    const { hostClock } = this.surroundings;
    const kernel = [...this.kernelsWithoutPaging.values()].find(
      (operation) => !isAfter(hostClock, operation),
    );
    if (kernel) {
      const message =
        `The host touches ${describeAllocation(allocation, at)} while ${kernel.description}, from ${lineOf(kernel.at, at)}, may be ` +
        'running. This GPU cannot page, so it owns all managed memory during any kernel, and the program crashes. Call cudaDeviceSynchronize first.';
      throw new Fatal({ code: 'wrong-memory', message, at, other: kernel.at, lesson: 'page-faults' });
    }
    const start = offset - (offset % MANAGED_BLOCK_BYTES);
    const pages = memoryOf({ allocation, address: allocation.start + start, bytes: offset + bytes - start });
    this.now();
    if (pages) this.runtime.touchManaged(pages, writes(mode));
    this.noteTimes('page faults', undefined, at);
  }

  /** Puts what the simulator has just been given on the timeline. With no operation, it is the host's doing. */
  private noteTimes(label: string, operation?: Operation, at = operation?.at): void {
    const { timeline } = this.surroundings;
    const all = this.runtime.takeOperations();
    for (const timed of all) {
      const { kind, transfers } = timed;
      const largest = transfers.toSorted((a, b) => b.bytes - a.bytes)[0];
      for (const transfer of transfers) timeline.count(transfer);
      if (operation) this.timings.set(operation, timed);
      timeline.add(() => ({
        lane: operation?.stream.lane ?? HOST_LANE,
        label: kind === 'migration' && all.length > 1 ? `page faults in ${label}` : label,
        kind: kind === 'copy' || kind === 'migration' ? 'copy' : 'kernel',
        transfer: largest,
        at,
        times: () =>
          timed.start === undefined
            ? undefined
            : { start: timed.start, end: timed.end ?? this.runtime.host.now() },
      }));
    }
  }
}
