import { InputError } from '../../labs/basics/errors';

/** In one line, counting the task that is under way. A page has only a few requests out at once. */
export const MAX_IN_LINE = 8;

interface Line {
  length: number;
  /** Resolves, and never rejects, when the last task in the line has ended. */
  end: Promise<void>;
}

const ignore = () => undefined;

export const serverIsStopping = () =>
  new InputError('locked', 'The lab is stopping. Send that again once it has restarted.');

/** Tasks of the same key go one at a time, in the order that they came. Those of different keys do not wait. */
export class Turns {
  /** A key has a line only while it has a task. */
  private readonly lines = new Map<string, Line>();
  private closed = false;

  get isClosed(): boolean {
    return this.closed;
  }

  async take<Value>(key: string, task: () => Promise<Value>): Promise<Value> {
    const line = this.lines.get(key) ?? { length: 0, end: Promise.resolve() };
    if (line.length >= MAX_IN_LINE) {
      throw new InputError(
        'too-many-requests',
        'Your earlier answers in this lesson are still being marked. Wait for them.',
      );
    }

    const turn = line.end.then(() => {
      if (this.closed) throw serverIsStopping();
      return task();
    });
    line.length++;
    line.end = turn.then(ignore, ignore);
    this.lines.set(key, line);
    try {
      return await turn;
    } finally {
      line.length--;
      if (line.length === 0) this.lines.delete(key);
    }
  }

  /** Refuses every task that has not started, and resolves when those that have are over. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.lines.values()].map(({ end }) => end));
  }
}
