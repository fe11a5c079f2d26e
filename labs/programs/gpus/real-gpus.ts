// Real GPUs. The host's code still runs in the sandbox, whose own memory serves as pageable and pinned memory.
import { at, range } from '../../basics/lists';
import { formatBytes } from '../../basics/units';
import { gpuId, Topology } from '../../machine/topology';
import type { RouteEnds } from '../../result/result';
import { Allowance } from '../../runtime/allowance';
import { WORD, type Memory } from '../../runtime/memory';
import type { HardwareProgramRuntime } from '../../runtime/program-runtime';
import type { GpuEvent } from '../../runtime/runtime';
import { DEVICE_ATTRIBUTES, type DeviceAttribute } from '../definition/cuda-constants';
import { callError } from '../definition/problems';
import type { KernelParameter } from '../definition/program';
import type { LaunchRequest } from '../kernel/context';
import type { Device, Operation, ProgramStream } from '../races/operation';
import { kindOf, type Allocation, type Stretch } from '../sandbox/allocation';
import { tooMuchWork } from '../sandbox/work-limits';
import type { AllocationRequest, Gpus, Surroundings } from './gpus';
import { buffersPassed, memoryOf, wholeWords, wordIn } from './handles';
import { copyLabel, setLabel, type Entry } from './timeline';

const NEVER_MANAGED = 'A program that allocates managed memory is only ever simulated.';

/** An event is slow to make, and slow in its first use, so this many are made ready for the timeline. */
const READY_EVENTS = 1024;

/** An event, and when it happened on the host's clock. */
interface Anchor {
  event: GpuEvent;
  time: number;
}

/** As a GPU takes it: a pointer or a long has 8 bytes there. */
function widened({ type }: KernelParameter, value: Uint8Array): Uint8Array {
  if (type === 'plain') return value;
  const wide = new Uint8Array(2 * WORD).fill(type === 'long' && wordIn(value) < 0 ? 0xff : 0);
  wide.set(value);
  return wide;
}

export class RealGpus implements Gpus {
  private readonly allowance: Allowance;
  private readonly anchors = new Map<Device, Anchor>();
  private readonly variables = new Map<string, Allocation>();
  /** By ordinal. */
  private readonly readyEvents = new Map<number, GpuEvent[]>();
  /** These two are by the device's number. */
  private readonly attributes: Partial<Record<DeviceAttribute, number>>[];
  private readonly hosts: string[];
  private readonly startedAt: number;

  constructor(
    private readonly surroundings: Surroundings,
    readonly runtime: HardwareProgramRuntime,
    private readonly devices: Device[],
  ) {
    const topology = new Topology(surroundings.machine);
    this.hosts = devices.map(({ gpu }) => topology.hostOf(gpu));
    this.attributes = devices.map(() => ({}));
    this.allowance = new Allowance(runtime);
    this.startedAt = runtime.host.now();
  }

  now(): number {
    return this.runtime.host.now() - this.startedAt;
  }

  sleep(microseconds: number): void {
    this.runtime.pause(microseconds);
  }

  attribute(name: DeviceAttribute, device: Device): number {
    if (name === 'cudaDevAttrMultiProcessorCount') return device.multiprocessors;
    // Some systems let kernels reach pageable memory. The sandbox's is out of their reach on all.
    if (name === 'cudaDevAttrPageableMemoryAccess') return 0;
    const known = at(this.attributes, device.number);
    known[name] ??= this.runtime.deviceGetAttribute(DEVICE_ATTRIBUTES[name], device.ordinal);
    return known[name];
  }

  driverVersion(): number {
    return this.runtime.driverVersion();
  }

  memoryInfo({ ordinal, gpu }: Device) {
    const { maxBytes, liveBytes } = this.surroundings.addresses;
    const free = Math.min(this.allowance.left('device', ordinal, gpu), maxBytes - liveBytes);
    return { free, total: this.runtime.memGetInfo(ordinal).total };
  }

  allocate(request: AllocationRequest, device: Device): Allocation {
    const { addresses, sandbox } = this.surroundings;
    const { kind, bytes } = request;
    if (kind === 'managed') throw new Error(NEVER_MANAGED);
    if (kind === 'device' && bytes > this.runtime.memGetInfo(device.ordinal).total)
      throw callError('cudaErrorMemoryAllocation', `${device.name} does not have ${formatBytes(bytes)}`);
    this.anchorOf(device);
    const allocation = addresses.allocate(request);
    if (kind === 'device') {
      this.takeAllowance('device', wholeWords(bytes), device);
      allocation.memory = this.runtime.malloc(device.ordinal, wholeWords(bytes));
    } else {
      sandbox.slice(allocation.start, bytes).fill(0);
      allocation.memory = this.register(allocation.start, bytes, device);
    }
    return allocation;
  }

  register(address: number, bytes: number, device: Device): Memory {
    this.takeAllowance('pinned', bytes, device);
    return this.runtime.hostRegister(this.surroundings.sandbox.slice(address, bytes), device.ordinal);
  }

  free({ memory, device = 0 }: Allocation): void {
    if (!memory) return;
    this.runtime.free(memory);
    this.allowance.giveBack(memory.kind, memory.bytes, at(this.devices, device).gpu);
  }

  variable(index: number, device: Device): Allocation {
    const key = `${index} ${device.number}`;
    const { addresses, sandbox } = this.surroundings;
    const { name, mangledName, bytes, location } = at(sandbox.program.variables, index);
    const allocation =
      this.variables.get(key) ??
      addresses.allocate({
        kind: 'device',
        madeBy: 'declaration',
        bytes,
        name,
        allocatedAt: location,
        device: device.number,
        memory: this.runtime.programVariable(mangledName, device.ordinal),
      });
    this.variables.set(key, allocation);
    return allocation;
  }

  record({ handle }: ProgramStream, spare = this.newEvent(handle.device)): GpuEvent {
    this.runtime.eventRecord(spare, handle);
    return spare;
  }

  copy(operation: Operation, destination: Stretch, source: Stretch): void {
    const { runtime } = this;
    const { handle, device } = operation.stream;
    const pageable = ({ address, bytes }: Stretch) =>
      runtime.usePageable(this.surroundings.sandbox.slice(address, bytes));
    const to = memoryOf(destination) ?? pageable(destination);
    const from = memoryOf(source) ?? pageable(source);
    const transfer = { route: this.routeOf(destination, source, device), bytes: source.bytes };
    const acrossGpus =
      kindOf(destination) === 'device' &&
      kindOf(source) === 'device' &&
      transfer.route.from !== transfer.route.to;
    this.surroundings.timeline.count(transfer);
    this.timed(operation, { kind: 'copy', label: copyLabel(destination, source), transfer }, () => {
      if (acrossGpus) runtime.memcpyPeerAsync(to, from, handle);
      else runtime.memcpyAsync(to, from, handle);
    });
    for (const memory of [to, from]) {
      if (memory.kind === 'pageable') runtime.free(memory);
    }
  }

  set(operation: Operation, destination: Stretch, byte: number): void {
    const memory = memoryOf(destination);
    if (!memory) return;
    this.timed(operation, { kind: 'kernel', label: setLabel(destination) }, () =>
      this.runtime.memsetBytesAsync(memory, byte, operation.stream.handle),
    );
  }

  prefetch(): void {
    throw new Error(NEVER_MANAGED);
  }

  advise(): void {
    throw new Error(NEVER_MANAGED);
  }

  launch(operation: Operation, request: LaunchRequest): undefined {
    const { kernel, args } = request;
    const { handle } = operation.stream;
    const buffers = buffersPassed(this.surroundings.addresses, kernel, args);
    const values = args.map((value, index) => {
      const allocation = buffers[index];
      const memory = allocation && memoryOf({ allocation, address: wordIn(value), bytes: 0 });
      return memory ?? widened(at(kernel.parameters, index), value);
    });
    this.runtime.loadProgramKernel(kernel.mangledName, request.dynamicSharedBytes, handle.device);
    this.timed(operation, { kind: 'kernel', label: kernel.name }, () =>
      this.runtime.launchProgramKernel(kernel.mangledName, request, values, handle),
    );
    return undefined;
  }

  hostTouches(): boolean {
    return true;
  }

  hostMoves(): void {
    // It takes the time that it takes.
  }

  hostWaited(): void {
    this.runtime.flushOutput();
  }

  finish(streams: ProgramStream[]) {
    for (const { handle } of streams) this.runtime.streamWait(handle);
    return { notes: [] };
  }

  private newEvent(ordinal: number): GpuEvent {
    return this.readyEvents.get(ordinal)?.pop() ?? this.runtime.eventCreate(ordinal);
  }

  private takeAllowance(kind: 'device' | 'pinned', bytes: number, { ordinal, gpu }: Device): void {
    const refusal = this.allowance.take(kind, bytes, ordinal, gpu);
    if (refusal) throw tooMuchWork(refusal, this.surroundings.sandbox.site());
  }

  private routeOf(destination: Stretch, source: Stretch, device: Device): RouteEnds {
    const [from, to] = [source, destination].map((stretch) =>
      kindOf(stretch) === 'device' ? at(this.devices, stretch.allocation?.device ?? 0) : undefined,
    );
    const host = at(this.hosts, (from ?? to ?? device).number);
    const route = { from: from ? gpuId(from.gpu) : host, to: to ? gpuId(to.gpu) : host };
    const staged =
      from && to && from.gpu !== to.gpu && !from.peers.has(to.number) && !to.peers.has(from.number);
    return staged ? { ...route, via: host } : route;
  }

  /** While the timeline has room, an event goes before and after each operation. */
  private timed(
    operation: Operation,
    { kind, label, transfer }: Pick<Entry, 'kind' | 'label' | 'transfer'>,
    enqueue: () => void,
  ): void {
    const { timeline } = this.surroundings;
    const { stream, at } = operation;
    const anchor = this.anchorOf(stream.device);
    const before = timeline.isFull ? undefined : this.record(stream);
    enqueue();
    const after = before && this.record(stream);
    const timeOf = (event: GpuEvent) => anchor.time + this.runtime.eventElapsedTime(anchor.event, event);
    timeline.add(() => ({
      lane: stream.lane,
      label,
      kind,
      transfer,
      at,
      times: () => before && after && { start: timeOf(before), end: timeOf(after) },
    }));
  }

  /** It is made at a device's first allocation, before the program can be timing anything on it. */
  private anchorOf(device: Device): Anchor {
    const known = this.anchors.get(device);
    if (known) return known;
    const { runtime } = this;
    const stream = runtime.streamCreate(device.ordinal);
    const events = range(READY_EVENTS).map(() => runtime.eventCreate(device.ordinal));
    const event = runtime.eventCreate(device.ordinal);
    for (const each of [...events, event]) runtime.eventRecord(each, stream);
    runtime.eventWait(event);
    this.readyEvents.set(device.ordinal, events);
    const anchor = { event, time: this.now() };
    this.anchors.set(device, anchor);
    return anchor;
  }
}
