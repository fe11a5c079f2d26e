import { readFileSync } from 'node:fs';

/** A figure from Linux's status of a process: `VmRSS` is its resident memory, and `VmHWM` the peak of that. */
export function processMegabytes(pid, field) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const [, kibibytes] = new RegExp(`${field}:\\s*(\\d+)`).exec(status);
  return Number(kibibytes) * 1024e-6;
}
