// Shares one kind of worker among learners, by the time that they use.
//
// Whoever has lately used the fewest whole turns goes first, and among those, whoever came first. Nobody knows
// beforehand how long a job will take, so one worker is kept for short jobs afterwards: when every worker has a long
// job and another job waits, the latest of them is put back, to start again on one of the other workers.
import { at } from '../../labs/basics/lists';
import { Accounts } from './accounts';
import { Durations, type Standing } from './durations';

export interface Sharing {
  /** How many jobs go at once. */
  width: number;
  /** How many of them may be one learner's. */
  mostEach: number;
  /** The work that a learner may have before others go ahead of them. */
  turnSeconds: number;
  /** A job counts as long after this. Without it, none is put back. */
  longSeconds?: number;
}

export interface Claim {
  /** Whom the job serves. It waits as the one of them who has used least, and is charged to that one. */
  learners(): string[];
  /** It goes ahead of all others. */
  first?: boolean;
  /** Jobs of one kind take about as long as each other. */
  kind: string;
  /** Takes the job out of the queue. One that has started keeps its worker until its task has ended. */
  signal?: AbortSignal;
  /** Told whenever the job starts or stops waiting. */
  onWait?(standing?: () => Standing | undefined): void;
}

/** It should end soon after `putBack` is aborted, and is then called again. */
export type Task<Value> = (putBack: AbortSignal) => Promise<Value>;

interface Job {
  claim: Claim;
  place: number;
  wasPutBack: boolean;
  /** Resolves, and never rejects, when the worker is free again. */
  attempt(putBack: AbortSignal): Promise<void>;
}

interface Attempt {
  job: Job;
  payer: string;
  startedAt: number;
  isLong: boolean;
  putBack: AbortController;
}

interface Ranked {
  job: Job;
  payer: string;
  turns: number;
}

const secondsSince = (start: number) => (performance.now() - start) / 1000;

export class FairQueue {
  readonly waiting: Job[] = [];
  /** In the order that they started. */
  private readonly attempts = new Set<Attempt>();
  private isPaused = false;
  private readonly accounts: Accounts;
  private readonly durations: Durations<Job>;
  /** Worked out when someone asks, and good until the queue changes. */
  private standings?: Map<Job, Standing>;

  constructor(
    private readonly sharing: Sharing,
    private readonly onChange?: () => void,
  ) {
    this.accounts = new Accounts(sharing.turnSeconds);
    this.durations = new Durations(sharing.width, ({ claim }) => claim.kind);
  }

  set paused(paused: boolean) {
    this.isPaused = paused;
    this.advance();
  }

  /** Carries the task out in its turn. Rejects with the signal's reason if it is cancelled while it waits. */
  async take<Value>(claim: Claim, task: Task<Value>): Promise<Value> {
    claim.signal?.throwIfAborted();
    const learner = at(claim.learners(), 0);
    const place = this.accounts.open(learner);
    let cancel: () => void = () => undefined;
    try {
      return await new Promise<Value>((resolve, reject) => {
        const attempt = async (putBack: AbortSignal) => {
          const carryOut = async () => task(putBack);
          const [outcome] = await Promise.allSettled([carryOut()]);
          if (putBack.aborted && !claim.signal?.aborted) {
            job.wasPutBack = true;
            this.wait(job);
          } else if (outcome.status === 'fulfilled') resolve(outcome.value);
          else reject(outcome.reason as Error);
        };
        const job: Job = { claim, place, wasPutBack: false, attempt };
        cancel = () => {
          if (!this.stopWaiting(job)) return;
          reject(claim.signal?.reason as Error);
          this.advance();
        };
        claim.signal?.addEventListener('abort', cancel);
        this.wait(job);
        this.advance();
      });
    } finally {
      claim.signal?.removeEventListener('abort', cancel);
      this.accounts.close(learner);
    }
  }

  /** Starts what can start. Call it also when a waiting job's learners have changed. */
  advance(): void {
    this.standings = undefined;
    if (!this.isPaused) {
      this.fillWorkers();
      this.makeRoomForShortJob();
    }
    this.onChange?.();
  }

  private wait(job: Job): void {
    this.waiting.push(job);
    job.claim.onWait?.(() => this.standingOf(job));
  }

  private stopWaiting(job: Job): boolean {
    const index = this.waiting.indexOf(job);
    if (index < 0) return false;
    this.waiting.splice(index, 1);
    job.claim.onWait?.(undefined);
    return true;
  }

  private standingOf(job: Job): Standing | undefined {
    this.standings ??= this.durations.standings(
      [...this.attempts].map((attempt) => attempt.job),
      this.ranked().map((ranked) => ranked.job),
      this.isPaused,
    );
    return this.standings.get(job);
  }

  /** The waiting jobs, in the order that they are offered a worker. */
  private ranked(): Ranked[] {
    const underWay = new Map<string, number>();
    for (const { payer, startedAt } of this.attempts)
      underWay.set(payer, (underWay.get(payer) ?? 0) + secondsSince(startedAt));
    const usedBy = (learner: string) => this.accounts.recentSeconds(learner) + (underWay.get(learner) ?? 0);

    const ranked = this.waiting.map((job) => {
      const learners = job.claim.learners();
      const used = learners.map(usedBy);
      const least = Math.min(...used);
      const turns = job.claim.first ? -1 : Math.floor(least / this.sharing.turnSeconds);
      return { job, payer: at(learners, used.indexOf(least)), turns };
    });
    return ranked.sort((a, b) => a.turns - b.turns || a.job.place - b.job.place);
  }

  private mayStart({ job, payer }: Ranked): boolean {
    const attempts = [...this.attempts];
    const { width, mostEach } = this.sharing;
    if (job.wasPutBack && attempts.filter(({ isLong }) => isLong).length >= width - 1) return false;
    return job.claim.first || attempts.filter((attempt) => attempt.payer === payer).length < mostEach;
  }

  private fillWorkers(): void {
    while (this.attempts.size < this.sharing.width) {
      const next = this.ranked().find((ranked) => this.mayStart(ranked));
      if (!next) return;
      this.start(next);
    }
  }

  /** No job is put back twice, so each gets to its end. */
  private makeRoomForShortJob(): void {
    const long = [...this.attempts].filter(({ isLong, putBack }) => isLong && !putBack.signal.aborted);
    if (long.length < this.sharing.width) return;
    if (this.ranked().some((ranked) => this.mayStart(ranked)))
      long.findLast(({ job }) => !job.wasPutBack)?.putBack.abort();
  }

  private start({ job, payer }: Ranked): void {
    const putBack = new AbortController();
    const attempt = { job, payer, putBack, startedAt: performance.now(), isLong: job.wasPutBack };
    this.stopWaiting(job);
    this.attempts.add(attempt);

    const { longSeconds } = this.sharing;
    const becomeLong = () => {
      attempt.isLong = true;
      this.advance();
    };
    const timer = longSeconds === undefined ? undefined : setTimeout(becomeLong, longSeconds * 1000);
    void job.attempt(putBack.signal).then(() => {
      clearTimeout(timer);
      const seconds = secondsSince(attempt.startedAt);
      this.accounts.charge(payer, seconds);
      if (!putBack.signal.aborted && !job.claim.signal?.aborted) this.durations.note(job, seconds);
      this.attempts.delete(attempt);
      this.advance();
    });
  }
}
