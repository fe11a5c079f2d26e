import { setTimeout } from 'node:timers/promises';
import { checkHostAccess, checkSameSize } from '../labs/runtime/argument-checks';
import { PAGE_BYTES, WORD, type Memory } from '../labs/runtime/memory';
import type { Pattern } from '../labs/runtime/pattern';
import type { Host } from '../labs/runtime/runtime';
import type { Addon } from './addon';
import type { Allocations } from './allocations';
import { nodeHolding } from './numa';

const PAGE_WORDS = PAGE_BYTES / WORD;

export class NativeHost implements Host {
  constructor(
    private readonly allocations: Allocations,
    private readonly addon: Addon,
  ) {}

  now(): number {
    return performance.now() * 1000;
  }

  sleep(microseconds: number): Promise<void> {
    return setTimeout(microseconds / 1000);
  }

  /** Unlike os.freemem, this respects a container's limit. */
  freeMemory(): number {
    return process.availableMemory();
  }

  nodeOf(memory: Memory): number | undefined {
    checkHostAccess(memory);
    return nodeHolding(this.allocations.addressOf(memory));
  }

  read(memory: Memory): Uint32Array {
    return this.allocations.words(memory).slice();
  }

  write(memory: Memory, words: Uint32Array): void {
    checkSameSize(memory, { bytes: words.byteLength });
    this.allocations.words(memory).set(words);
  }

  fill(memory: Memory, word: number): void {
    this.fillPattern(memory, { first: word, step: 0 });
  }

  fillPattern(memory: Memory, { first, step }: Pattern): void {
    this.addon.fillPattern(this.allocations.words(memory), first, step);
  }

  checkPattern(memory: Memory, { first, step }: Pattern) {
    return this.addon.checkPattern(this.allocations.words(memory), first, step);
  }

  /** Atomics, since the compiler may drop a plain access whose result nobody uses. */
  touchPages(memory: Memory, writes: boolean): void {
    const words = this.allocations.words(memory);
    for (let index = 0; index < words.length; index += PAGE_WORDS) {
      if (writes) Atomics.add(words, index, 0);
      else Atomics.load(words, index);
    }
  }

  signal(flag: Memory, value: number): void {
    Atomics.store(this.allocations.words(flag), 0, value);
  }
}
