import type { QueuePosition, RunEvent } from '../../labs/api';
import type { Result } from '../../labs/result/result';
import type { ProgramBody } from '../../labs/run/program-request';
import type { RunRequest } from '../../labs/run/request';
import { api, withConsent } from './api';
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
    this.result = this.followEvents();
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

  private followEvents(): Promise<Result> {
    // EventSource reconnects by itself, and the server then replays the run from its start.
    const events = new EventSource(`/api/runs/${this.id}/events`);
    events.onopen = () => (this.rows = []);
    return new Promise((resolve, reject) => {
      events.onerror = () => {
        if (events.readyState === EventSource.CLOSED)
          reject(new Error('The server no longer knows this run.'));
        this.activity = 'Waiting for the lab’s server to come back';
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
