import type { Assignments } from './assignments';

/** A timer cannot wait for more than 24 days. */
const LONGEST_WAIT_MS = 24 * 3600 * 1000;

/** Calls back as each due time passes: with its student if it is an extension, and otherwise with nobody. */
export class DueAlarm {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly assignments: Assignments,
    private readonly onDue: (learner?: string) => void,
  ) {}

  /** To be called again whenever a due time changes. */
  set(): void {
    this.stop();
    const now = Date.now();
    const coming = this.assignments.dueTimes.filter(({ due }) => Date.parse(due) >= now);
    if (coming.length === 0) return;
    const next = Math.min(...coming.map(({ due }) => Date.parse(due)));
    const ring = () => {
      for (const { learner } of coming.filter(({ due }) => Date.parse(due) < Date.now())) this.onDue(learner);
      this.set();
    };
    this.timer = setTimeout(ring, Math.min(next - now + 1, LONGEST_WAIT_MS));
  }

  stop(): void {
    clearTimeout(this.timer);
  }
}
