import type { QueuePosition, RunEvent } from '../../labs/api';
import { median } from '../../labs/basics/statistics';
import { describeSource } from '../../labs/result/describe';
import { subjectKey, type Progress } from '../../labs/result/events';
import type { Measurement, Result } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import { api, withConsent } from './api';
import { changed } from './changes';
import { lab } from './lab';

/** A measurement, or one that is still collecting samples and has not been verified. */
export type Row = Measurement & { provisional?: boolean };

/** A run under way, as its events tell it. */
export abstract class Underway {
  activity = 'Starting';
  rows: Row[] = [];
  /** Its id in the store, once it has one. */
  abstract readonly id: string;
  abstract readonly result: Promise<Result>;

  abstract cancel(): Promise<void>;

  protected absorb(event: Progress): void {
    if (event.type === 'step') this.activity = event.title;
    if (event.type === 'measurement') this.put(event.measurement);
    if (event.type === 'sample') {
      const earlier = this.rows.find((row) => subjectKey(row) === subjectKey(event.subject));
      const samples = [...(earlier?.samples ?? []), event.value];
      this.put({ ...event.subject, samples, value: median(samples), provisional: true });
    }
    changed();
  }

  protected announced(result: Result): Result {
    lab.announce(
      result.summary ? `Done, ${describeSource(result, lab.here)}. ${result.summary}` : (result.reason ?? ''),
    );
    return result;
  }

  private put(row: Row): void {
    const index = this.rows.findIndex((other) => subjectKey(other) === subjectKey(row));
    this.rows = index < 0 ? [...this.rows, row] : this.rows.with(index, row);
  }
}

function waiting({ position, waitSeconds = 0, paused, sharedBy = 1 }: Partial<QueuePosition>): string {
  if (!position) return 'Waiting for a GPU';
  const when = paused
    ? 'The instructor has paused the queue'
    : `About ${waitSeconds < 100 ? `${Math.max(1, waitSeconds)} s` : `${Math.round(waitSeconds / 60)} minutes`} to go`;
  return `${position === 1 ? 'Next' : `Number ${position}`} in the queue${sharedBy > 1 ? `, shared by ${sharedBy}` : ''}. ${when}`;
}

/** One that the server carries out. */
export class LiveRun extends Underway {
  readonly result: Promise<Result>;

  constructor(readonly id: string) {
    super();
    // EventSource reconnects by itself, and the server then replays the run from its start.
    const events = new EventSource(`/api/runs/${id}/events`);
    this.result = new Promise((resolve, reject) => {
      events.onopen = () => (this.rows = []);
      events.onerror = () => {
        if (events.readyState === EventSource.CLOSED)
          reject(new Error('The server no longer knows this run.'));
        this.activity = 'Waiting for the lab’s server to come back';
        changed();
      };
      events.onmessage = ({ data }: MessageEvent<string>) => {
        const event = JSON.parse(data) as RunEvent;
        if (event.type === 'state')
          return this.absorb({
            type: 'step',
            title: event.state === 'queued' ? waiting(event) : 'Starting',
          });
        if (event.type !== 'done') return this.absorb(event);
        events.close();
        resolve(this.announced(event.result));
      };
    });
  }

  static async start(
    request: RunRequest,
    agreed = (risk: string) => confirm(`${risk}\n\nRun it anyway?`),
  ): Promise<LiveRun> {
    return new LiveRun((await withConsent<{ id: string }>('/runs', request, agreed)).id);
  }

  async cancel(): Promise<void> {
    await api('DELETE', `/runs/${this.id}`);
  }
}
