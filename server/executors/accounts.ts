/** Work counts half as much against a learner after this long. */
const HALF_LIFE_MS = 60_000;
/** A job that follows its learner's last within this long is the next link of one chain, as in marking a program. */
const CHAIN_GAP_MS = 1000;

interface Account {
  /** Of a worker's time, as they stood at `chargedAt`. */
  seconds: number;
  chargedAt: number;
  place: number;
  secondsInPlace: number;
  openJobs: number;
  lastClosedAt: number;
}

/** What each learner has lately had of one kind of worker, and their place in its line. */
export class Accounts {
  private readonly accounts = new Map<string, Account>();
  private places = 0;

  constructor(private readonly turnSeconds: number) {}

  recentSeconds(learner: string): number {
    const { seconds, chargedAt } = this.accountOf(learner);
    return seconds * 0.5 ** ((performance.now() - chargedAt) / HALF_LIFE_MS);
  }

  /**
   * Gives a new job its place in the line. A chain keeps one place for a whole turn, so that chains end one after
   * another. If each link went to the back, they would all end last.
   */
  open(learner: string): number {
    const account = this.accountOf(learner);
    const inChain = account.openJobs > 0 || performance.now() - account.lastClosedAt < CHAIN_GAP_MS;
    if (!inChain || account.secondsInPlace >= this.turnSeconds) {
      account.place = this.places++;
      account.secondsInPlace = 0;
    }
    account.openJobs++;
    return account.place;
  }

  close(learner: string): void {
    const account = this.accountOf(learner);
    account.openJobs--;
    account.lastClosedAt = performance.now();
  }

  charge(learner: string, seconds: number): void {
    const account = this.accountOf(learner);
    account.seconds = this.recentSeconds(learner) + seconds;
    account.chargedAt = performance.now();
    account.secondsInPlace += seconds;
  }

  private accountOf(learner: string): Account {
    const account = this.accounts.get(learner) ?? {
      seconds: 0,
      chargedAt: 0,
      place: 0,
      secondsInPlace: 0,
      openJobs: 0,
      lastClosedAt: -Infinity,
    };
    this.accounts.set(learner, account);
    return account;
  }
}
