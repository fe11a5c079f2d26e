import { InputError } from '../../labs/basics/errors';
import { sum } from '../../labs/basics/statistics';

/** The most tasks of one key, counting the task that is under way. A page has only a few requests out at once. */
export const MAX_BACKLOG = 8;

/** The most tasks of one learner, under all their keys together. */
export const MAX_BACKLOG_IN_ALL = 16;

interface Backlog {
  learner: string;
  length: number;
  /** Resolves, and never rejects, when the last task in the backlog has ended. */
  end: Promise<void>;
}

const ignore = () => undefined;

export const serverIsStopping = () =>
  new InputError('locked', 'The lab is stopping. Send that again once it has restarted.');

/** Tasks of the same key go one at a time, in the order that they came. Those of different keys do not wait. */
export class Turns {
  /** A key has a backlog only while it has a task. */
  private readonly backlogs = new Map<string, Backlog>();
  private closed = false;

  get isClosed(): boolean {
    return this.closed;
  }

  async take<Value>(key: string, task: () => Promise<Value>, learner = key): Promise<Value> {
    const backlog = this.backlogs.get(key) ?? { learner, length: 0, end: Promise.resolve() };
    if (backlog.length >= MAX_BACKLOG) {
      throw new InputError(
        'too-many-requests',
        'Your earlier answers in this lesson are still being marked. Wait for them.',
      );
    }
    const own = [...this.backlogs.values()].filter((other) => other.learner === learner);
    if (sum(own.map(({ length }) => length)) >= MAX_BACKLOG_IN_ALL) {
      throw new InputError(
        'too-many-requests',
        `${MAX_BACKLOG_IN_ALL} of your answers are still being marked. Wait for them.`,
      );
    }

    const turn = backlog.end.then(() => {
      if (this.closed) throw serverIsStopping();
      return task();
    });
    backlog.length++;
    backlog.end = turn.then(ignore, ignore);
    this.backlogs.set(key, backlog);
    try {
      return await turn;
    } finally {
      backlog.length--;
      if (backlog.length === 0) this.backlogs.delete(key);
    }
  }

  /** Refuses every task that has not started, and resolves when those that have are over. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.backlogs.values()].map(({ end }) => end));
  }
}
