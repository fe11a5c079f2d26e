// Tells a thread that is waiting for a flag from one that is getting on with its work.
import { ATOMIC, POLL, SIGNAL, type AccessMode } from '../definition/layout';
import type { Sandbox } from '../sandbox/sandbox';

/** A thread that reads several flags in turn never repeats itself at once, so it is stopped after this many. */
const POLLS_IN_A_TURN = 1024;

export class Polling {
  polls = 0;
  /** Counts what may let a waiting thread go on: writes beyond shared memory, readings of the clock, and ended blocks. */
  changes = 0;
  /** The site of the latest poll. */
  site = 0;
  private mode: AccessMode = POLL;
  private address = 0;
  private turn = 0;
  private repeated = false;
  private inShared = false;
  private valueBefore = 0n;
  private pollsInTurn = 0;

  constructor(private readonly sandbox: Sandbox) {}

  /** For each volatile or atomic access, just before it is made. */
  note(address: number, mode: AccessMode, site: number, turn: number, inShared: boolean): void {
    this.mode = mode;
    this.inShared = inShared;
    if (mode === SIGNAL) return;
    this.pollsInTurn = turn === this.turn ? this.pollsInTurn + 1 : 1;
    this.repeated = turn === this.turn && address === this.address && site === this.site;
    this.address = address;
    this.site = site;
    this.turn = turn;
    if (mode === ATOMIC) this.valueBefore = this.sandbox.view.getBigInt64(address);
  }

  /**
   * What the thread should do after that access. Old code counts on a warp's threads making their volatile accesses to
   * shared memory in step, so there each makes one and lets the others catch up.
   */
  next(): 'go-on' | 'step' | 'spin' {
    const { mode, inShared } = this;
    if (mode === ATOMIC) {
      if (this.sandbox.view.getBigInt64(this.address) !== this.valueBefore) return 'go-on';
      if (!inShared) this.changes--;
    }
    if (mode !== SIGNAL) {
      this.polls++;
      if (this.repeated || this.pollsInTurn > POLLS_IN_A_TURN) return 'spin';
    }
    return inShared && mode !== ATOMIC ? 'step' : 'go-on';
  }
}
