import type { Measurement, Subject } from '../../result/result';

/** A reader stops taking figures beyond this many. */
export const MAX_MEASUREMENTS = 20_000;

/** No rate is reported for data that arrived wrong. Its figure is kept only as the apparent rate. */
export function checkedMeasurement(subject: Subject, figure: number, dataWasWrong: boolean): Measurement {
  return dataWasWrong ? { ...subject, value: null, apparent: figure } : { ...subject, value: figure };
}
