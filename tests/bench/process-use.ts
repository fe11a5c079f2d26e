import { readFileSync } from 'node:fs';

/** A figure from Linux's status of a process: `VmRSS` is its resident memory, and `VmHWM` the peak of that. */
export function processMegabytes(pid, field) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const [, kibibytes] = new RegExp(`${field}:\\s*(\\d+)`).exec(status);
  return Number(kibibytes) * 1024e-6;
}

/** Linux counts a process's time in hundredths of a second. */
function secondsIn(statFile) {
  const [user, system] = readFileSync(statFile, 'utf8').split(') ').at(-1).split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** The CPU time that a process has used so far: in all, and in its first thread, which is its event loop. */
export const cpuSeconds = (pid) => ({
  all: secondsIn(`/proc/${pid}/stat`),
  loop: secondsIn(`/proc/${pid}/task/${pid}/stat`),
});
