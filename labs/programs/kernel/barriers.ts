// Where the threads of one block have stopped, and when they may go on. include/device_functions.h has the other half.
import { WARP_SIZE } from '../../runtime/program-runtime';
import { Fatal, lineOf, type Problems } from '../definition/problems';
import type { Sandbox } from '../sandbox/sandbox';
import { warpOf, type Threads } from './threads';

/** The first four are the kinds of arrival in device_functions.h. */
const AT_BARRIER = 0;
const AT_SHUFFLE = 1;
const AT_BALLOT = 2;
const AT_ACTIVE_MASK = 3;
export const READY = 4;
/** It has read a flag again, and found no change. */
export const SPINNING = 5;
export const FINISHED = 6;

const BARRIER_RULE =
  'Every thread of a block that has not returned must reach the same __syncthreads, or a GPU may hang or go on with wrong data. Move the barrier out of the condition.';

export class Barriers {
  readonly states: Uint8Array;
  private readonly sites: Int32Array;
  private readonly masks: Int32Array;
  private readonly sourceLanes: Int32Array;
  /** Two words for each thread. */
  private readonly sent: Int32Array;
  private readonly received: Int32Array;
  private readonly passedSites = new Set<number>();
  private waitingInWarps = 0;

  constructor(
    private readonly threads: Threads,
    private readonly sandbox: Sandbox,
    private readonly problems: Problems,
  ) {
    const { count } = threads;
    this.states = new Uint8Array(count);
    this.sites = new Int32Array(count);
    this.masks = new Int32Array(count);
    this.sourceLanes = new Int32Array(count);
    this.sent = new Int32Array(2 * count);
    this.received = new Int32Array(2 * count);
  }

  begin(): void {
    this.states.fill(READY);
    this.passedSites.clear();
  }

  arrive(kind: number, mask: number, low: number, high: number, sourceLane: number): void {
    const thread = this.threads.current;
    this.states[thread] = kind;
    this.sites[thread] = this.sandbox.currentSite;
    this.sent[2 * thread] = low;
    if (kind === AT_BARRIER) return;
    this.masks[thread] = mask;
    this.sent[2 * thread + 1] = high;
    this.sourceLanes[thread] = sourceLane;
    this.waitingInWarps++;
  }

  finished(): void {
    this.sites[this.threads.current] = this.threads.lastAccess;
  }

  receivedBy(thread: number, half: number): number {
    return this.received[2 * thread + half] ?? 0;
  }

  /** Lets go each group of lanes that is complete. */
  releaseWarps(turn: number): void {
    for (let thread = 0; thread < this.threads.count && this.waitingInWarps > 0; thread++) {
      if (!this.waitsInWarp(thread)) continue;
      const group = this.groupOf(thread);
      if (group) this.releaseGroup(group, turn);
    }
  }

  /** For when no thread can run. Gives false if all have finished. */
  releaseBlock(turn: number): boolean {
    if (this.waitingInWarps > 0) throw this.incompleteWarp();
    const { states, sites, threads } = this;
    const first = states.indexOf(AT_BARRIER);
    if (first < 0) return false;

    const site = sites[first] ?? 0;
    if (!this.passedSites.has(site)) this.checkFinishedThreads(first);
    this.passedSites.add(site);
    let votes = 0;
    for (let thread = first; thread < threads.count; thread++) {
      if (states[thread] !== AT_BARRIER) continue;
      if (sites[thread] !== site) this.reportDivergence(first, thread, 'waits at the one at');
      votes += this.sent[2 * thread] ?? 0;
      states[thread] = READY;
    }
    this.received.fill(votes);
    sites.fill(0);
    threads.afterBarrier = turn + 1;
    return true;
  }

  private waitsInWarp(thread: number): boolean {
    const state = this.states[thread];
    return state === AT_SHUFFLE || state === AT_BALLOT || state === AT_ACTIVE_MASK;
  }

  /** The threads that this one waits for, itself included, if all of them have come. */
  private groupOf(thread: number): number[] | undefined {
    const { states, sites, masks } = this;
    const first = warpOf(thread) * WARP_SIZE;
    const end = Math.min(first + WARP_SIZE, this.threads.count);
    const group: number[] = [];
    for (let other = first; other < end; other++) {
      const alike = states[other] === states[thread];
      if (states[thread] === AT_ACTIVE_MASK) {
        if (alike && sites[other] === sites[thread]) group.push(other);
      } else if (other === thread || this.waitsFor(thread, other)) {
        if (!alike || masks[other] !== masks[thread]) return undefined;
        group.push(other);
      }
    }
    return group;
  }

  private waitsFor(thread: number, other: number): boolean {
    const inMask = ((this.masks[thread] ?? 0) >>> (other % WARP_SIZE)) & 1;
    return inMask === 1 && this.states[other] !== FINISHED;
  }

  private releaseGroup(group: number[], turn: number): void {
    const { states, sent, received } = this;
    let ballot = 0;
    let members = 0;
    for (const thread of group) {
      const bit = 1 << (thread % WARP_SIZE);
      members |= bit;
      if (sent[2 * thread]) ballot |= bit;
    }
    for (const thread of group) {
      const lane = this.sourceLanes[thread] ?? 0;
      const source = warpOf(thread) * WARP_SIZE + lane;
      // What comes from a lane that takes no part is undefined.
      const takesPart = (members >>> lane) & 1;
      if (states[thread] === AT_SHUFFLE) {
        received[2 * thread] = takesPart ? (sent[2 * source] ?? 0) : 0;
        received[2 * thread + 1] = takesPart ? (sent[2 * source + 1] ?? 0) : 0;
      } else {
        received[2 * thread] = ballot;
      }
      states[thread] = READY;
      this.threads.metWarp[thread] = turn;
    }
    this.waitingInWarps -= group.length;
  }

  /** A thread may return early. One that has gone on to work beyond the barrier has skipped it. */
  private checkFinishedThreads(waiting: number): void {
    const { sites } = this.sandbox.program;
    const barrier = sites[this.sites[waiting] ?? 0];
    const skipping = this.states.findIndex((state, thread) => {
      const access = state === FINISHED && this.sites[thread] ? sites[this.sites[thread]] : undefined;
      if (!access || !barrier) return false;
      return access.function === barrier.function && access.line > barrier.line;
    });
    if (skipping >= 0) this.reportDivergence(waiting, skipping, 'skips it, and goes on at');
  }

  private reportDivergence(waiting: number, other: number, doing: string): void {
    const { threads } = this;
    const at = this.sandbox.site(this.sites[waiting]);
    const otherAt = this.sandbox.site(this.sites[other]);
    this.problems.report('barrier-divergence', [at, otherAt], () => ({
      message: `In ${threads.blockName}, ${threads.nameOf(waiting)} waits at this barrier, but ${threads.nameOf(other)} ${doing} ${lineOf(otherAt, at)}. ${BARRIER_RULE}`,
    }));
  }

  private incompleteWarp(): Fatal {
    const { threads, states, masks } = this;
    const waiting = states.findIndex((_, thread) => this.waitsInWarp(thread));
    const absent = states.findIndex(
      (state, thread) =>
        warpOf(thread) === warpOf(waiting) &&
        this.waitsFor(waiting, thread) &&
        (state !== states[waiting] || masks[thread] !== masks[waiting]),
    );
    const at = this.sandbox.site(this.sites[waiting]);
    const other = this.sandbox.site(this.sites[absent]);
    const message =
      `In ${threads.blockName}, ${threads.nameOf(waiting)} waits here for the lanes that its mask names, but ` +
      `${threads.nameOf(absent)} is one of them, and waits at ${lineOf(other, at)} for something else. A GPU may hang. ` +
      'Have every lane of the mask make the same call with the same mask. __ballot_sync gives the mask of a condition.';
    return new Fatal({ code: 'barrier-divergence', message, at, other });
  }
}
