import { at } from '../basics/lists';
import { MiB } from '../basics/units';
import type { TransferFault } from '../machine/schema';
import { checkManaged } from '../runtime/argument-checks';
import type { Memory } from '../runtime/memory';
import type {
  FaultyCopy,
  KernelTrace,
  SimulatedProgramRuntime,
  TimedOperation,
} from '../runtime/program-runtime';
import { waitExpired, type Advice, type GpuEvent, type Location, type Stream } from '../runtime/runtime';
import { ASSUMED, CALL, PROGRAM_HOST } from './constants';
import { copyOperation, memsetOperation, migrationOperation, pageableCopyOperation } from './copy-operations';
import { kernelBuffer } from './kernel-flows';
import { HOST, joinMigrations } from './managed-pages';
import { OperationQueue, type Operation } from './scheduler';
import { bytesPerMicrosecond } from './sharing';
import { Simulator } from './simulator';
import { tracedKernelOperation } from './traced-kernel';

/** Virtual time costs nothing, so a wait gives up only on what can never end. */
const DEADLINE_MS = 3_600_000;

/**
 * The simulator, for a learner's program. The program's sandbox holds the data and looks for races byte by byte, so
 * here operations only take their time.
 */
export class ProgramSimulator extends Simulator implements SimulatedProgramRuntime {
  private operations: TimedOperation[] = [];

  override malloc(device: number, bytes: number): Memory {
    this.streams.spendCpuTime(PROGRAM_HOST.allocate);
    return super.malloc(device, bytes);
  }

  override mallocHost(device: number, bytes: number): Memory {
    this.streams.spendCpuTime(PROGRAM_HOST.allocate + (PROGRAM_HOST.pinMiB * bytes) / MiB);
    return super.mallocHost(device, bytes);
  }

  override memcpyAsync(destination: Memory, source: Memory, stream: Stream): void {
    const gpu = this.wake(stream);
    if (source.kind !== 'pageable' && destination.kind !== 'pageable') {
      this.submit(stream, 'copy', copyOperation(this.state, destination, source, gpu), CALL.enqueue);
      return;
    }
    const operation = pageableCopyOperation(this.state, destination, source, gpu, 1);
    this.submit(stream, 'copy', operation, CALL.enqueue + CALL.pageable);
    this.streams.runUntilIdle(stream, DEADLINE_MS);
  }

  memsetBytesAsync(destination: Memory, byte: number, stream: Stream): void {
    this.submit(
      stream,
      'set',
      memsetOperation(this.state, destination, byte, this.wake(stream)),
      CALL.enqueue,
    );
  }

  override memPrefetchAsync(memory: Memory, to: Location, stream: Stream): void {
    checkManaged(memory);
    const migration = this.state.pages.prefetch(memory, this.processorOf(to), this.wake(stream));
    this.submit(stream, 'migration', migrationOperation(this.state, migration, 'prefetch'), CALL.enqueue);
  }

  touchManaged(memory: Memory, writes: boolean): void {
    const migration = this.state.pages.access(memory, HOST, writes);
    if (migration.moves.length === 0) return;
    const { scheduler } = this.streams;
    const queue = new OperationQueue();
    const operation = this.timed('migration', migrationOperation(this.state, migration, 'page-faults'));
    scheduler.submit(queue, operation, scheduler.now);
    this.waitUntil(() => queue.idle);
  }

  launchTraced(name: string, trace: KernelTrace, stream: Stream): void {
    const { pages, devices } = this.state;
    const gpu = this.wake(stream);
    this.streams.spendCpuTime(CALL.enqueue + (this.loadsModule(name, gpu) ? PROGRAM_HOST.loadKernel : 0));
    const managed = trace.buffers.filter(({ memory }) => memory.kind === 'managed');
    const migration = joinMigrations(managed.map(({ memory, writes }) => pages.access(memory, gpu, writes)));
    if (migration.moves.length > 0) {
      const cause = pages.canPage(gpu) ? 'page-faults' : 'prefetch';
      this.submit(stream, 'migration', migrationOperation(this.state, migration, cause), 0);
    }
    this.submit(stream, 'kernel', tracedKernelOperation(this.state, trace, devices.get(stream.device)), 0);
  }

  streamQuery(stream: Stream): boolean {
    this.streams.spendCpuTime(PROGRAM_HOST.query);
    return this.streams.isIdle(stream);
  }

  streamWait(stream: Stream): void {
    this.streams.synchronize(stream, DEADLINE_MS);
  }

  eventQuery(event: GpuEvent): boolean {
    this.streams.spendCpuTime(PROGRAM_HOST.query);
    return this.streams.hasReached(event);
  }

  eventWait(event: GpuEvent): void {
    this.waitUntil(() => this.streams.hasReached(event), event);
    this.streams.spendCpuTime(CALL.wake);
  }

  waitForOperation(operation: TimedOperation): void {
    this.waitUntil(() => operation.end !== undefined);
  }

  takeOperations(): TimedOperation[] {
    const { operations } = this;
    this.operations = [];
    return operations;
  }

  runHostInstructions(count: number): void {
    this.streams.scheduler.runFor(count / PROGRAM_HOST.instructionsPerMicrosecond);
  }

  runHostCopy(bytes: number): void {
    const coreRate = at(this.state.machine.nodes, 0).coreWriteRate ?? ASSUMED.coreRate;
    this.streams.scheduler.runFor(bytes / bytesPerMicrosecond(coreRate));
  }

  unsetAdvice(memory: Memory, advice: Advice, about: Location): void {
    this.state.pages.unsetAdvice(memory, advice, this.processorOf(about));
  }

  faultyCopy(destination: Memory, source: Memory, stream: Stream): FaultyCopy | undefined {
    if (this.state.machine.faults.length === 0) return undefined;
    return this.copyThrough(copyOperation(this.state, destination, source, this.wake(stream)).faults);
  }

  faultyKernelAccess(memory: Memory, device: number, access: 'read' | 'write'): FaultyCopy | undefined {
    const { gpu } = this.state.devices.get(device);
    // Managed pages come to the GPU before it uses them.
    if (memory.kind === 'managed') return undefined;
    const { readFaults, writeFaults } = kernelBuffer(this.state, { type: access, memory }, gpu);
    // A read that gets no answer gives all ones.
    const hitting = readFaults.map((fault): TransferFault =>
      fault.effect === 'drop' ? { ...fault, effect: 'nan' } : fault,
    );
    return this.copyThrough([...hitting, ...writeFaults]);
  }

  private copyThrough(faults: TransferFault[]): FaultyCopy | undefined {
    if (faults.every(({ effect }) => effect === 'slow')) return undefined;
    return (destination, source, earlier) =>
      this.state.faults.deliverBytes(destination, source, earlier, faults);
  }

  private submit(stream: Stream, kind: TimedOperation['kind'], operation: Operation, cpuTime: number): void {
    this.streams.submit(stream, this.timed(kind, operation), { cpuTime });
  }

  /** The operation, noting its times in place of its effect on data. */
  private timed(kind: TimedOperation['kind'], operation: Operation): Operation {
    const timed: TimedOperation = { kind, transfers: operation.transfers ?? [] };
    this.operations.push(timed);
    return {
      ...operation,
      start: () => (timed.start = this.host.now()),
      finish: () => (timed.end = this.host.now()),
    };
  }

  private waitUntil(done: () => boolean, where: Stream = { id: 0, device: 0 }): void {
    const { scheduler } = this.streams;
    if (!scheduler.runUntil(done, scheduler.now + DEADLINE_MS * 1000)) throw waitExpired(where, DEADLINE_MS);
  }
}
