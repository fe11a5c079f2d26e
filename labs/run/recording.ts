import { z } from 'zod';
import type { Experiment } from '../definition/experiment';
import { machineSchema } from '../machine/validation';
import { resultSchema, type Result } from '../result/result';

export const recordingSchema = z.object({
  version: z.literal(1, 'this lab reads recordings of "version": 1'),
  recordedOn: z.iso.date(),
  machine: machineSchema,
  results: z.array(resultSchema).max(500),
});

export type Recording = z.output<typeof recordingSchema>;

export const paramsKey = (params: object) => JSON.stringify(Object.entries(params).sort());

/** Only the same method with the same parameters can stand for a run. */
export function recordedResult(
  recording: Recording,
  experiment: Experiment,
  params: object,
): Result | undefined {
  return recording.results.find(
    (result) =>
      result.experiment === experiment.id &&
      result.experimentVersion === experiment.version &&
      paramsKey(result.params) === paramsKey(params),
  );
}
