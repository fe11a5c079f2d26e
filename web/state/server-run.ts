import type { QueuePosition, RunEvent } from '../../labs/api';
import type { Result } from '../../labs/result/result';
import type { ProgramBody } from '../../labs/run/program-request';
import type { RunRequest } from '../../labs/run/request';
import { api, Refusal, withConsent } from './api';
import { connection } from './connection';
import { announceResult, LiveRun } from './live-run';

function describeWait(seconds: number): string {
  return seconds < 100 ? `${Math.max(1, seconds)} s` : `${Math.round(seconds / 60)} minutes`;
}

function describePosition({
  position,
  waitSeconds = 0,
  paused,
  sharedBy = 1,
}: Partial<QueuePosition>): string {
  if (!position) return 'Waiting for a GPU';
  const turn = position === 1 ? 'Next' : `Number ${position}`;
  const sharing = sharedBy > 1 ? `, shared by ${sharedBy}` : '';
  const wait = paused ? 'The instructor has paused the queue' : `About ${describeWait(waitSeconds)} to go`;
  return `${turn} in the queue${sharing}. ${wait}`;
}

/** A run that the server carries out. */
export class ServerRun extends LiveRun {
  readonly result: Promise<Result>;

  constructor(readonly id: string) {
    super();
    this.result = this.followToEnd();
  }

  static async start(
    request: RunRequest | ProgramBody,
    askConsent = (risk: string) => confirm(`${risk}\n\nRun it anyway?`),
  ): Promise<ServerRun> {
    const { id } = await withConsent<{ id: string }>('/runs', request, askConsent);
    return new ServerRun(id);
  }

  async cancel(): Promise<void> {
    await api('DELETE', `/runs/${this.id}`);
  }

  private async followToEnd(): Promise<Result> {
    for (;;) {
      const result = await this.followEvents();
      if (result) return result;
      this.activity = 'Waiting for the lab’s server to come back';
      await this.checkIsKnown();
      await connection.beforeRetry();
    }
  }

  /** An EventSource does not tell the server's refusal from a proxy's error page. */
  private async checkIsKnown(): Promise<void> {
    try {
      await api('GET', `/runs/${this.id}`);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'too-many-requests') return;
      throw error.code === 'not-found' ? new Error('The server no longer knows this run.') : error;
    }
  }

  /** Gives nothing if the connection is lost. The server replays the run from its start to each new one. */
  private followEvents(): Promise<Result | undefined> {
    const events = new EventSource(`/api/runs/${this.id}/events`);
    events.onopen = () => (this.rows = []);
    return new Promise((resolve) => {
      events.onerror = () => {
        events.close();
        resolve(undefined);
      };
      events.onmessage = ({ data }: MessageEvent<string>) => {
        const event = JSON.parse(data) as RunEvent;
        if (event.type === 'done') {
          events.close();
          announceResult(event.result);
          resolve(event.result);
        } else if (event.type === 'state') {
          this.activity = event.state === 'queued' ? describePosition(event) : 'Starting';
        } else {
          this.showProgress(event);
        }
      };
    });
  }
}
