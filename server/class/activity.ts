// How long each student has sat at an open page and done nothing. It is not stored, so a restart sets it to zero.
import type { OpenPages } from '../learning/open-pages';
import type { Runs } from '../runs/runs';
import type { Student } from '../store/class-store';
import type { OverviewStore, StartedRun } from '../store/overview-store';
import type { Positions } from './positions';

const MINUTE_MS = 60_000;
/** Someone who comes back after this long starts afresh. A shorter gap is only a reconnection. */
const ABSENCE_MS = MINUTE_MS;

type State = 'present' | 'away' | 'waiting';

interface IdleClock {
  state: State;
  lookedAt: number;
  idleMs: number;
  awayMs: number;
}

interface Dependencies {
  openPages: Pick<OpenPages, 'isOnline'>;
  runs: Pick<Runs, 'isActive' | 'isWaiting'>;
  store: Pick<OverviewStore, 'lastRunRow' | 'runsAfter'>;
  positions: Pick<Positions, 'of'>;
}

export class Activity {
  private readonly clocks = new Map<string, IdleClock>();
  /** Each student's part in those that are under way. */
  private classRuns: StartedRun[] = [];
  private lastRunRow: number;

  /** `now` is in milliseconds. */
  constructor(
    private readonly dependencies: Dependencies,
    private readonly now: () => number = () => Date.now(),
  ) {
    this.lastRunRow = dependencies.store.lastRunRow();
  }

  /** The student has done something themselves. */
  noteWork(learner: string): void {
    this.clocks.set(learner, { state: 'present', lookedAt: this.now(), idleMs: 0, awayMs: 0 });
  }

  /** As of the last look. */
  idleMinutes(learner: string): number {
    return Math.floor((this.clocks.get(learner)?.idleMs ?? 0) / MINUTE_MS);
  }

  /** Call it every few seconds. Time is idle if the student was there, and not waiting, at the looks on both sides of it. */
  async look(students: Student[]): Promise<void> {
    const { runs, openPages } = this.dependencies;
    this.noteNewRuns();
    const waiting = await this.whoWaitsForClassRun(students);
    for (const { id } of students) {
      if (runs.isWaiting(id)) this.noteWork(id);
      const state = waiting.has(id) ? 'waiting' : 'present';
      this.advance(id, openPages.isOnline(id) ? state : 'away');
    }
  }

  /** A run of their own is work, whichever page it came from. */
  private noteNewRuns(): void {
    const { store, runs } = this.dependencies;
    const started = store.runsAfter(this.lastRunRow);
    this.lastRunRow = started.at(-1)?.row ?? this.lastRunRow;
    for (const { learner, forClass } of started) {
      if (!forClass) this.noteWork(learner);
    }
    this.classRuns = [...this.classRuns, ...started].filter(
      ({ id, forClass }) => forClass && runs.isActive(id),
    );
  }

  /** A run for the whole class holds up only those who have come to its step. */
  private async whoWaitsForClassRun(students: Student[]): Promise<Set<string>> {
    const waiting = new Set<string>();
    if (this.classRuns.length === 0) return waiting;

    const positions = await this.dependencies.positions.of(students);
    const positionOf = new Map(students.map(({ id }, index) => [id, positions[index]]));
    for (const { learner, lesson, step } of this.classRuns) {
      const position = positionOf.get(learner);
      if (position?.lesson?.id === lesson && position.next?.id === step) waiting.add(learner);
    }
    return waiting;
  }

  private advance(learner: string, state: State): void {
    const now = this.now();
    const clock = this.clocks.get(learner) ?? { state, lookedAt: now, idleMs: 0, awayMs: 0 };
    const elapsed = now - clock.lookedAt;
    if (clock.state === 'present' && state === 'present') clock.idleMs += elapsed;
    clock.awayMs = clock.state === 'away' ? clock.awayMs + elapsed : 0;
    if (clock.awayMs >= ABSENCE_MS) clock.idleMs = 0;
    this.clocks.set(learner, { ...clock, state, lookedAt: now });
  }
}
