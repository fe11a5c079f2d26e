import { at } from '../basics/lists';
import { busAddressOf } from '../machine/abilities';
import type { Machine } from '../machine/schema';
import { gpuId } from '../machine/topology';
import { checkGrid, checkManaged, checkPeerCopy, checkSameSize } from '../runtime/argument-checks';
import { bindArguments, type Arguments, type Kernel, type Signature } from '../runtime/kernel';
import { subrange } from '../runtime/memory';
import type { Phase } from '../runtime/phase';
import {
  WAIT_DEADLINE_MS,
  type Advice,
  type GpuEvent,
  type Grid,
  type Location,
  type Memory,
  type Runtime,
  type Stream,
} from '../runtime/runtime';
import { stagingChunkBytes, stagingShares } from '../runtime/staging';
import { CALL } from './constants';
import { copyOperation, memsetOperation, migrationOperation, pageableCopyOperation } from './copy-operations';
import { MachineState } from './machine-state';
import { SimulatedHost } from './host';
import { kernelOperation } from './kernel-operation';
import type { MemoryAccess } from './race-detector';
import { HOST } from './managed-pages';
import { SimulatedSensors } from './sensors';
import { Streams } from './streams';

function touchesOf(destination: Memory, source: Memory): MemoryAccess[] {
  return [
    { memory: source, writes: false },
    { memory: destination, writes: true },
  ];
}

/** A `Runtime` for a described machine. It knows hardware and CUDA's rules, and nothing of experiments. */
export class Simulator implements Runtime {
  readonly host: SimulatedHost;
  private readonly hardware: MachineState;
  private readonly streams: Streams;
  private readonly gauges: SimulatedSensors;
  private readonly loadedModules = new Set<string>();

  constructor(machine: Machine, seed = 1, environment: Pick<Phase, 'visible' | 'order'> = {}) {
    this.hardware = new MachineState(machine, seed, environment);
    this.streams = new Streams(this.hardware.random);
    this.gauges = new SimulatedSensors(this.hardware);
    this.host = new SimulatedHost(this.hardware, this.streams.scheduler, this.streams.ordering);
  }

  getDeviceCount(): number {
    return this.hardware.devices.visible.length;
  }

  deviceGetPCIBusId(device: number): string {
    return busAddressOf(this.hardware.machine, this.gpuOf(device));
  }

  createSlices(device: number, count: number) {
    return this.hardware.devices.slice(device, count);
  }

  sensors(device: number) {
    return this.gauges.read(this.gpuOf(device), this.host.now());
  }

  processCount(device: number): number {
    const { fabric, devices } = this.hardware;
    return Number(fabric.leftFree(this.gpuOf(device)) < 1) + Number(devices.inUse.has(this.gpuOf(device)));
  }

  linkState(device: number) {
    const gpu = this.gpuOf(device);
    const { link } = at(this.hardware.machine.gpus, gpu);
    const generation = this.gauges.hasWoken(gpu) ? undefined : link?.idleGeneration;
    return link && { generation: generation ?? link.generation, width: link.width };
  }

  memGetInfo(device: number) {
    return this.hardware.memories.room(gpuId(this.use(device).gpu));
  }

  deviceCanAccessPeer(device: number, peer: number): boolean {
    return this.hardware.devices.canPeer(device, peer);
  }

  peerRefusal() {
    return this.hardware.devices.refusal();
  }

  enablePeerAccess(device: number, peer: number): void {
    this.hardware.devices.enable(device, peer);
  }

  disablePeerAccess(device: number, peer: number): void {
    this.hardware.devices.disable(device, peer);
  }

  malloc(device: number, bytes: number): Memory {
    return this.hardware.memories.allocate('device', bytes, this.use(device));
  }

  mallocHost(device: number, bytes: number, node?: number): Memory {
    return this.hardware.memories.allocate('pinned', bytes, this.use(device), node);
  }

  mallocManaged(device: number, bytes: number): Memory {
    const { memories, pages } = this.hardware;
    pages.checkRoom(this.gpuOf(device), bytes);
    const memory = memories.allocate('managed', bytes, this.use(device));
    pages.add(memory, this.gpuOf(device));
    return memory;
  }

  mallocPageable(bytes: number, node?: number): Memory {
    return this.hardware.memories.allocate('pageable', bytes, undefined, node);
  }

  free(memory: Memory): void {
    this.streams.ordering.touchOnCpu({ memory, writes: true });
    this.hardware.memories.free(memory);
    this.hardware.pages.remove(memory);
  }

  memPrefetchAsync(memory: Memory, to: Location, stream: Stream): void {
    checkManaged(memory);
    const migration = this.hardware.pages.prefetch(memory, this.holder(to), this.wake(stream));
    this.streams.submit(stream, CALL.enqueue, migrationOperation(this.hardware, migration, false));
  }

  memAdvise(memory: Memory, advice: Advice, about: Location): void {
    checkManaged(memory);
    this.hardware.pages.advise(memory, advice, this.holder(about));
  }

  residence(memory: Memory) {
    checkManaged(memory);
    return this.hardware.pages.residence(memory);
  }

  streamCreate(device: number): Stream {
    return this.streams.create(this.use(device).device);
  }

  async streamSynchronize(stream: Stream, deadlineMs = WAIT_DEADLINE_MS): Promise<void> {
    this.streams.synchronize(stream, deadlineMs);
    this.wake(stream);
    return Promise.resolve();
  }

  streamWaitEvent(stream: Stream, event: GpuEvent): void {
    this.streams.waitFor(stream, event);
  }

  eventCreate(device: number): GpuEvent {
    return this.streams.createEvent(this.use(device).device);
  }

  eventRecord(event: GpuEvent, stream: Stream): void {
    this.streams.record(event, stream);
  }

  eventElapsedTime(start: GpuEvent, end: GpuEvent): number {
    return this.streams.elapsed(start, end);
  }

  memcpyAsync(destination: Memory, source: Memory, stream: Stream): void {
    checkSameSize(destination, source);
    if (source.kind === 'pageable' || destination.kind === 'pageable') {
      this.stage(destination, source, stream, 1, CALL.enqueue + CALL.pageable);
      this.streams.drain(stream, WAIT_DEADLINE_MS);
    } else {
      const work = copyOperation(this.hardware, destination, source, this.wake(stream));
      this.streams.submit(stream, CALL.enqueue, work, 'a copy', touchesOf(destination, source));
    }
  }

  memcpyPeerAsync(destination: Memory, source: Memory, stream: Stream): void {
    checkPeerCopy(destination, source);
    this.memcpyAsync(destination, source, stream);
  }

  memsetAsync(destination: Memory, word: number, stream: Stream): void {
    this.hardware.devices.access.checkKernelAccess(destination, stream);
    const work = memsetOperation(this.hardware, destination, word, this.wake(stream));
    this.streams.submit(stream, CALL.enqueue, work, 'a memset', [{ memory: destination, writes: true }]);
  }

  async memcpyStaged(destination: Memory, source: Memory, staging: Memory, streams: Stream[]): Promise<void> {
    stagingChunkBytes(destination, source, staging, streams.length);
    this.streams.ordering.touchOnCpu({ memory: staging, writes: true });
    this.streams.spend(CALL.startThread * streams.length);
    for (const { stream, offset, bytes } of stagingShares(source.bytes, streams)) {
      this.stage(
        subrange(destination, offset, bytes),
        subrange(source, offset, bytes),
        stream,
        streams.length,
        CALL.enqueue,
      );
    }
    for (const stream of streams) await this.streamSynchronize(stream);
  }

  launchKernel<S extends Signature>(kernel: Kernel<S>, grid: Grid, args: Arguments<S>, stream: Stream): void {
    const { hardware, streams } = this;
    checkGrid(grid);
    const gpu = this.wake(stream);
    const buffers = bindArguments(kernel, args).filter((arg) => 'memory' in arg);
    const touches: MemoryAccess[] = [];
    for (const { memory, type } of buffers) {
      hardware.devices.access.checkKernelAccess(memory, stream);
      if (type === 'watch') streams.ordering.watched(stream.id, memory);
      else if (type !== 'signal') touches.push({ memory, writes: type !== 'read' });
      const migration = memory.kind === 'managed' && hardware.pages.touch(memory, gpu, type !== 'read');
      if (!migration || migration.moves.length === 0) continue;
      streams.submit(stream, 0, migrationOperation(hardware, migration, hardware.pages.canPage(gpu)));
    }

    const module = `${kernel.module} on ${gpu}`;
    const cost = CALL.enqueue + (this.loadedModules.has(module) ? 0 : CALL.loadModule);
    this.loadedModules.add(module);
    const work = kernelOperation(hardware, kernel, args, hardware.devices.get(stream.device));
    streams.submit(stream, cost, work, `the kernel ${kernel.name}`, touches);
    streams.ordering.launched(stream.id);
    for (const { memory, type } of buffers) if (type === 'signal') streams.ordering.raised(stream.id, memory);
  }

  close(): void {
    this.hardware.memories.freeAll();
    this.streams.destroyAll();
  }

  /** The CPU is done with the pageable side when the call returns, so only the other side can race. */
  private stage(destination: Memory, source: Memory, stream: Stream, threads: number, cost: number): void {
    const work = pageableCopyOperation(this.hardware, destination, source, this.wake(stream), threads);
    const touches = touchesOf(destination, source).filter(({ memory }) => memory.kind !== 'pageable');
    this.streams.submit(stream, cost, work, 'a copy', touches);
  }

  /** Notes that a stream's GPU has work, and gives its place in the machine. */
  private wake({ device }: Stream): number {
    this.gauges.worked(this.gpuOf(device), this.host.now());
    return this.gpuOf(device);
  }

  private use(device: number) {
    return this.hardware.devices.use(device);
  }

  private gpuOf(device: number): number {
    return this.hardware.devices.get(device).gpu;
  }

  private holder(location: Location): number {
    return location === 'cpu' ? HOST : this.gpuOf(location);
  }
}
