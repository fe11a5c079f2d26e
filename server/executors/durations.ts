import { sum } from '../../labs/basics/statistics';

const FIRST_ESTIMATE_SECONDS = 1.5;
/** The weight of the latest job in its kind's average. */
const LATEST_WEIGHT = 0.3;

/** Where a waiting job stands. Position 1 is next. */
export interface Standing {
  position: number;
  waitSeconds: number;
  paused: boolean;
}

/** How long each kind of job in one queue has lately taken, and so how long the waiting ones will wait. */
export class Durations<Job> {
  private readonly averageSeconds = new Map<string, number>();

  /** `width` is how many jobs go at once. */
  constructor(
    private readonly width: number,
    private readonly kindOf: (job: Job) => string,
  ) {}

  note(job: Job, seconds: number): void {
    const kind = this.kindOf(job);
    const earlier = this.averageSeconds.get(kind) ?? seconds;
    this.averageSeconds.set(kind, LATEST_WEIGHT * seconds + (1 - LATEST_WEIGHT) * earlier);
  }

  standings(running: Iterable<Job>, waiting: Job[], paused: boolean): Map<Job, Standing> {
    const delayBy = (job: Job) =>
      (this.averageSeconds.get(this.kindOf(job)) ?? FIRST_ESTIMATE_SECONDS) / this.width;
    // On average, a job that is under way is half done.
    let secondsAhead = sum([...running].map(delayBy)) / 2;

    const standings = new Map<Job, Standing>();
    for (const [index, job] of waiting.entries()) {
      standings.set(job, { position: index + 1, waitSeconds: Math.ceil(secondsAhead), paused });
      secondsAhead += delayBy(job);
    }
    return standings;
  }
}
