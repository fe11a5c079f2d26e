import type { Measurement, Notebook, Status, Subject } from './result';

/** What a run says while it works. A sample is unverified until its measurement arrives. */
export type Progress =
  | { type: 'step'; title: string }
  | { type: 'sample'; subject: Subject; value: number }
  | { type: 'measurement'; measurement: Measurement };

export type Emit = (event: Progress) => void;

/** How the measuring ended. Corrupt data does not stop a run, so it shows in the measurements instead. */
export interface Ending {
  status: Exclude<Status, 'corrupt'>;
  reason?: string;
  notebook?: Notebook;
}

export function subjectKey({ name, labels }: Subject): string {
  return JSON.stringify([name, labels]);
}
