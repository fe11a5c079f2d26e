import { z } from 'zod';
import { LOCAL } from './target';

const name = z.string().max(200);

export const runRequestSchema = z.strictObject({
  experiment: name,
  machine: name.default(LOCAL),
  changes: z.array(name).max(16).optional(),
  params: z.record(name, z.unknown()).default({}),
  /** The learner's answer about peer traffic over PCIe under a translating IOMMU. A no makes the run `unsupported`. */
  allowIommuPeers: z.boolean().optional(),
  /** Files the run under a lesson's `run` directive. */
  exercise: z.strictObject({ lesson: name, id: name }).optional(),
});

export type RunRequest = z.output<typeof runRequestSchema>;

/** A request whose machine has been looked up already, and is given beside it. */
export type ExperimentRequest = Omit<RunRequest, 'machine'>;
