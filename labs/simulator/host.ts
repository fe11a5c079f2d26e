import { sum } from '../basics/statistics';
import { nodeId } from '../machine/topology';
import { checkHostAccess } from '../runtime/argument-checks';
import type { Pattern } from '../runtime/pattern';
import type { Host, Memory } from '../runtime/runtime';
import { MANAGED } from './constants';
import { migrationOperation } from './copy-operations';
import type { MachineState } from './machine-state';
import type { RaceDetector } from './race-detector';
import { HOST } from './managed-pages';
import { OperationQueue, type Scheduler } from './scheduler';

/** The simulated CPU. Filling and checking take no virtual time, since no experiment times them. */
export class SimulatedHost implements Host {
  constructor(
    private readonly hardware: MachineState,
    private readonly scheduler: Scheduler,
    private readonly ordering: RaceDetector,
  ) {}

  now(): number {
    return this.scheduler.now;
  }

  sleep(microseconds: number): Promise<void> {
    this.scheduler.pass(microseconds);
    return Promise.resolve();
  }

  freeMemory(): number {
    const { machine, memories } = this.hardware;
    return sum(machine.nodes.map((_, node) => Math.max(0, memories.room(nodeId(node)).free)));
  }

  nodeOf(memory: Memory): number {
    checkHostAccess(memory);
    const { fabric, memories } = this.hardware;
    return fabric.topology.nodeNumber(fabric.topology.part(memories.placeOf(memory)).index);
  }

  read(memory: Memory): Uint32Array {
    return this.touch(memory, false).read();
  }

  write(memory: Memory, words: Uint32Array): void {
    this.touch(memory, true).write(words);
  }

  fill(memory: Memory, word: number): void {
    this.touch(memory, true).fill(word);
  }

  fillPattern(memory: Memory, pattern: Pattern): void {
    this.touch(memory, true).fillPattern(pattern);
  }

  checkPattern(memory: Memory, pattern: Pattern) {
    return this.touch(memory, false).checkPattern(pattern);
  }

  touchPages(memory: Memory, writes: boolean): void {
    this.touch(memory, writes);
    this.scheduler.pass((memory.bytes / 4096) * MANAGED.touchPage);
  }

  signal(flag: Memory, value: number): void {
    checkHostAccess(flag);
    this.hardware.memories.view(flag).subrange(0, 1).fill(value);
  }

  private touch(memory: Memory, writes: boolean) {
    checkHostAccess(memory);
    this.ordering.touchOnCpu({ memory, writes });
    if (memory.kind === 'managed') this.faultIn(memory, writes);
    return this.hardware.memories.view(memory);
  }

  private faultIn(memory: Memory, writes: boolean): void {
    const { hardware, scheduler } = this;
    const { pages, devices } = hardware;
    if (!pages.canPage(devices.get(memory.device ?? 0).gpu) && this.ordering.kernelMayBeRunning()) {
      throw new Error(
        'The CPU touched managed memory while a kernel might be running. Without concurrent managed access, that crashes the process.',
      );
    }
    const migration = pages.touch(memory, HOST, writes);
    if (migration.moves.length === 0) return;
    const queue = new OperationQueue();
    scheduler.submit(queue, migrationOperation(hardware, migration, true), scheduler.now);
    scheduler.runUntil(() => queue.idle, Number.MAX_VALUE);
  }
}
