import type { ReactiveController, ReactiveControllerHost } from 'lit';

const EVERY_MS = 2000;
/** A server that has hung, or a network that has dropped, gives no error by itself. */
const GIVE_UP_MS = 10_000;

/** Keeps a reply fresh while its host is on the page. After a failure the last good reply stays, beside the error. */
export class Poller<Reply> implements ReactiveController {
  value?: Reply;
  error?: unknown;
  /** When `value` came. */
  updatedAt?: Date;
  private timer?: ReturnType<typeof setInterval>;
  private underWay?: AbortSignal;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly load: (signal: AbortSignal) => Promise<Reply>,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    this.timer = setInterval(() => {
      if (!document.hidden && !this.underWay) void this.refresh();
    }, EVERY_MS);
    void this.refresh();
  }

  hostDisconnected(): void {
    clearInterval(this.timer);
  }

  /** It takes the place of any request that is under way. */
  async refresh(): Promise<void> {
    const signal = AbortSignal.timeout(GIVE_UP_MS);
    this.underWay = signal;
    try {
      const reply = await this.load(signal);
      if (this.underWay !== signal) return;
      this.value = reply;
      this.error = undefined;
      this.updatedAt = new Date();
    } catch (error) {
      if (this.underWay !== signal) return;
      this.error = error;
    }
    this.underWay = undefined;
    this.host.requestUpdate();
  }
}
