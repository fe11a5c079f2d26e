// What one tool's output says of a machine. GPUs are numbered as in that output.
import { InputError } from '../basics/errors';
import type { PcieLink, Refusal } from '../machine/schema';
import type { Finding, Measurement } from '../result/result';

/** More than the lab can draw or simulate, but not so many that a hostile paste could make much work. */
export const MOST_GPUS = 64;
export const MOST_MEASUREMENTS = 20_000;

export interface ParsedSwitch {
  id: string;
  link?: PcieLink;
  acsRedirect?: boolean;
}

export interface ParsedGpu {
  /** As CUDA gives it. */
  name?: string;
  /** As lspci gives it, which cannot be compared with the other. */
  pciName?: string;
  address?: string;
  link?: PcieLink;
  computeCapability?: number;
  /** GPUs with equal values here share that part. */
  node?: string;
  bridge?: string;
  /** From the top down. Absent where the output does not show them. */
  switches?: ParsedSwitch[];
  affinity?: string;
  nvswitchLinks?: number;
}

export interface ParsedOutput {
  format: string;
  gpus: ParsedGpu[];
  /** `cuda` and `bus` number the GPUs themselves, the second as nvidia-smi does. With `none` they are sorted by address. */
  order: 'cuda' | 'bus' | 'none';
  /** It may well show only some of the machine's GPUs. */
  partial?: boolean;
  classes?: [number, number, string][];
  claims?: [number, number, boolean][];
  refusal?: Refusal;
  measurements?: Measurement[];
  findings?: Finding[];
  /** It checked data that went directly between peers, and that was right. */
  verified?: boolean;
  driver?: string;
}

/** Gives nothing if the text holds none of its format. */
export type Reader = (lines: string[]) => ParsedOutput[];

export const cutOff = (what: string) =>
  new InputError('cut-off', `${what} is cut off. Paste all of it, down to its last row.`);

export const contradiction = (what: string) =>
  new InputError(
    'contradiction',
    `The pasted outputs contradict each other: ${what}. Paste what one machine gave at one time.`,
  );

export function checkCount(count: number): number {
  if (count > MOST_GPUS)
    throw new InputError('too-large', `The text shows more than ${MOST_GPUS} GPUs, which is the limit.`);
  return count;
}

const hex = (digits: string, length: number) => parseInt(digits, 16).toString(16).padStart(length, '0');

/** As sysfs spells it. */
export const addressFrom = (domain: string, bus: string, device = '0') =>
  `${hex(domain, 4)}:${hex(bus, 2)}:${hex(device, 2)}.0`;

/** Notes what a line says of a numbered GPU. The same line twice is harmless, and two that differ are not. */
export function noteGpu(gpus: ParsedGpu[], index: number, seen: ParsedGpu): void {
  const gpu = (gpus[checkCount(index + 1) - 1] ??= {});
  for (const key of ['name', 'address'] as const) {
    if (gpu[key] && seen[key] && gpu[key] !== seen[key])
      throw contradiction(`GPU ${index} is both ${gpu[key]} and ${seen[key]}`);
    gpu[key] ??= seen[key];
  }
}

export const padded = (gpus: ParsedGpu[], count = 0) =>
  Array.from({ length: checkCount(Math.max(count, gpus.length)) }, (_, index) => gpus[index] ?? {});
