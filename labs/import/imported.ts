import type { Diagnosis } from '../diagnosis/advice';
import type { Machine, PcieLink } from '../machine/schema';
import type { Measurement } from '../result/result';

/** What the lab makes of a pasted text. */
export interface Imported {
  formats: string[];
  gpus: { name: string | null; address: string | null; link: PcieLink | null }[];
  links: (string | null)[][];
  measurements: Measurement[];
  findings: Diagnosis[];
  /** Absent if the text shows no GPU, or more than a machine can have. */
  machine?: Machine;
}
