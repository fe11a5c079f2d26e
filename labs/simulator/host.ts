import { sum } from '../basics/statistics';
import { nodeId } from '../machine/topology';
import { checkHostAccess } from '../runtime/argument-checks';
import { PAGE_BYTES, type Memory } from '../runtime/memory';
import type { Pattern } from '../runtime/pattern';
import type { Host } from '../runtime/runtime';
import { MANAGED } from './constants';
import { migrationOperation } from './copy-operations';
import type { MachineState } from './machine-state';
import type { RaceDetector } from './race-detector';
import { HOST } from './managed-pages';
import { OperationQueue, type Scheduler } from './scheduler';

/** The simulated CPU. Filling and checking take no virtual time, since no experiment times them. */
export class SimulatedHost implements Host {
  constructor(
    private readonly state: MachineState,
    private readonly scheduler: Scheduler,
    private readonly races: RaceDetector,
  ) {}

  now(): number {
    return this.scheduler.now;
  }

  sleep(microseconds: number): Promise<void> {
    this.scheduler.runFor(microseconds);
    return Promise.resolve();
  }

  freeMemory(): number {
    const { machine, allocations } = this.state;
    return sum(machine.nodes.map((_, node) => Math.max(0, allocations.memoryInfo(nodeId(node)).free)));
  }

  nodeOf(memory: Memory): number {
    checkHostAccess(memory);
    const { fabric, allocations } = this.state;
    const node = fabric.topology.part(allocations.partHolding(memory));
    return fabric.topology.nodeNumber(node.index);
  }

  read(memory: Memory): Uint32Array {
    return this.access(memory, false).read();
  }

  write(memory: Memory, words: Uint32Array): void {
    this.access(memory, true).write(words);
  }

  fill(memory: Memory, word: number): void {
    this.access(memory, true).fill(word);
  }

  fillPattern(memory: Memory, pattern: Pattern): void {
    this.access(memory, true).fillPattern(pattern);
  }

  checkPattern(memory: Memory, pattern: Pattern) {
    return this.access(memory, false).checkPattern(pattern);
  }

  touchPages(memory: Memory, writes: boolean): void {
    this.access(memory, writes);
    this.scheduler.runFor((memory.bytes / PAGE_BYTES) * MANAGED.touchPage);
  }

  signal(flag: Memory, value: number): void {
    checkHostAccess(flag);
    this.state.allocations.view(flag).subrange(0, 1).fill(value);
  }

  /** Checks an access by the CPU, brings managed pages to the host, and gives the buffer's contents. */
  private access(memory: Memory, writes: boolean) {
    checkHostAccess(memory);
    this.races.checkCpuAccess({ memory, writes });
    if (memory.kind === 'managed') this.faultIn(memory, writes);
    return this.state.allocations.view(memory);
  }

  private faultIn(memory: Memory, writes: boolean): void {
    const { state, scheduler } = this;
    const { pages, devices } = state;
    if (!pages.canPage(devices.get(memory.device ?? 0).gpu) && this.races.kernelMayBeRunning()) {
      throw new Error(
        'The CPU touched managed memory while a kernel might be running. Without concurrent managed access, that crashes the process.',
      );
    }
    const migration = pages.access(memory, HOST, writes);
    if (migration.moves.length === 0) return;
    const queue = new OperationQueue();
    scheduler.submit(queue, migrationOperation(state, migration, 'page-faults'), scheduler.now);
    scheduler.runUntil(() => queue.idle, Number.MAX_VALUE);
  }
}
