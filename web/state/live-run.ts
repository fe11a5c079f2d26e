import { median } from '../../labs/basics/statistics';
import { describeSource } from '../../labs/result/describe';
import { subjectKey, type Progress } from '../../labs/result/events';
import type { Measurement, Result } from '../../labs/result/result';
import { lab } from './lab';
import { tracked } from './tracked';

/** A measurement, or one that is still collecting samples and has not been verified. */
export type Row = Measurement & { provisional?: boolean };

/** A run under way, as its events tell it. */
export abstract class LiveRun {
  @tracked activity = 'Starting';
  @tracked rows: Row[] = [];
  /** Its id in the store, once it has one. */
  abstract readonly id: string;
  abstract readonly result: Promise<Result>;

  abstract cancel(): Promise<void>;

  protected showProgress(event: Progress): void {
    if (event.type === 'step') this.activity = event.title;
    if (event.type === 'measurement') this.putRow(event.measurement);
    if (event.type === 'sample') {
      const earlier = this.rows.find((row) => subjectKey(row) === subjectKey(event.subject));
      const samples = [...(earlier?.samples ?? []), event.value];
      this.putRow({ ...event.subject, samples, value: median(samples), provisional: true });
    }
  }

  private putRow(row: Row): void {
    const index = this.rows.findIndex((other) => subjectKey(other) === subjectKey(row));
    this.rows = index < 0 ? [...this.rows, row] : this.rows.with(index, row);
  }
}

/** Tells screen readers how a run ended. */
export function announceResult(result: Result): void {
  lab.announce(
    result.summary ? `Done, ${describeSource(result, lab.here)}. ${result.summary}` : (result.reason ?? ''),
  );
}
