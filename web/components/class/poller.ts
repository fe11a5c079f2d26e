import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { api } from '../../state/api';

const EVERY_MS = 2000;

/** Keeps a route's reply fresh while its host is on the page. After a failure the last good reply stays. */
export class Poller<Reply> implements ReactiveController {
  value?: Reply;
  error?: unknown;
  private timer?: ReturnType<typeof setInterval>;
  private requestsSent = 0;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly path: () => string,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    this.timer = setInterval(() => {
      if (!document.hidden) void this.refresh();
    }, EVERY_MS);
    void this.refresh();
  }

  hostDisconnected(): void {
    clearInterval(this.timer);
  }

  async refresh(): Promise<void> {
    const request = ++this.requestsSent;
    const isLatest = () => request === this.requestsSent;
    try {
      const reply = await api<Reply>('GET', this.path());
      if (isLatest()) {
        this.value = reply;
        this.error = undefined;
      }
    } catch (error) {
      if (isLatest()) this.error = error;
    }
    this.host.requestUpdate();
  }
}
