// Whether the server is there, and waiting for it when it is not.
import { tracked } from './tracked';

const PROBE_TIMEOUT_MS = 5000;

export interface ServerError {
  code: string;
  message: string;
  /** The cookie or the code was that of a student who has been removed from the class. */
  removed?: boolean;
}

/** What the lab's own server said. */
export type Answer = { reply: unknown } | { error: ServerError };

/** Gives nothing if the server did not answer. A proxy in front of one that is down answers in a way of its own. */
export async function ask(path: string, request: RequestInit): Promise<Answer | undefined> {
  try {
    const response = await fetch(`/api${path}`, request);
    const body: unknown = await response.json();
    if (response.ok) return { reply: body };
    const { error } = body as { error?: ServerError };
    return typeof error?.code === 'string' ? { error } : undefined;
  } catch {
    return undefined;
  }
}

/** A refusal is an answer too. */
async function probe(): Promise<boolean> {
  return (await ask('/me', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) })) !== undefined;
}

/** One to two seconds, so that a whole class does not come back in the same instant. */
const pause = () => new Promise((resolve) => setTimeout(resolve, 1000 + Math.random() * 1000));

class Connection {
  @tracked down = false;
  private outage?: Promise<void>;
  private readonly listeners = new Set<() => void>();

  /** Calls `listener` at the end of each outage. Gives a function that stops that. */
  onBack(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Finds out whether the server answers. If it does not, the page looks for it until it does. */
  async isUp(): Promise<boolean> {
    if (!this.outage && !(await probe())) this.outage ??= this.waitOutOutage();
    return !this.outage;
  }

  async untilUp(): Promise<void> {
    if (!(await this.isUp())) await this.outage;
  }

  /** To be awaited between a failure and the next try. It always takes a moment, so that no retrying can spin. */
  async beforeRetry(): Promise<void> {
    if (await this.isUp()) await pause();
    await this.outage;
  }

  private async waitOutOutage(): Promise<void> {
    this.down = true;
    do await pause();
    while (!(await probe()));
    this.outage = undefined;
    this.down = false;
    for (const listener of [...this.listeners]) listener();
  }
}

export const connection = new Connection();
