// The few WASI calls that the C library needs: arguments, output, the clock and exit. There are no files, sockets or
// environment behind them.
import { sum } from '../basics/statistics';
import { WORD } from '../runtime/memory';
import { unsigned, type Process } from './cuda/process';
import { Exit } from './definition/problems';

/** From wasi/api.h. */
const ERRNO = { success: 0, badDescriptor: 8, notSeekable: 70 };
const CHARACTER_DEVICE = 2;
const FDSTAT_BYTES = 24;
const SUBSCRIPTION = { type: 8, timeout: 24, flags: 40, isAbsolute: 1, clock: 0 };
const EVENT_BYTES = 32;

const STREAMS: Partial<Record<number, 'stdout' | 'stderr'>> = { 1: 'stdout', 2: 'stderr' };

type SystemCall = (process: Process, ...args: never[]) => number;

const encodedArgs = ({ args, sandbox }: Process) => args.map((text) => sandbox.platform.encode(`${text}\0`));

function write(
  { sandbox, limits }: Process,
  descriptor: number,
  pieces: number,
  count: number,
  result: number,
): number {
  const stream = STREAMS[descriptor];
  if (!stream) return ERRNO.badDescriptor;
  let written = 0;
  for (let piece = pieces; piece < pieces + 2 * WORD * count; piece += 2 * WORD) {
    const bytes = unsigned(sandbox.word(piece + WORD));
    const allowed = limits.countOutput(bytes);
    if (allowed > 0) sandbox.platform.print(stream, sandbox.slice(unsigned(sandbox.word(piece)), allowed));
    limits.checkOutput();
    written += bytes;
  }
  sandbox.setWord(result, written);
  return ERRNO.success;
}

/** The C library uses it only to sleep. */
function sleep(
  { sandbox, gpus, streams }: Process,
  subscription: number,
  event: number,
  _count: number,
  result: number,
): number {
  if (sandbox.bytes[subscription + SUBSCRIPTION.type] !== SUBSCRIPTION.clock) return ERRNO.badDescriptor;
  const microseconds = Number(sandbox.view.getBigUint64(subscription + SUBSCRIPTION.timeout, true)) / 1000;
  const isAbsolute =
    sandbox.view.getUint16(subscription + SUBSCRIPTION.flags, true) & SUBSCRIPTION.isAbsolute;
  const now = gpus.now();
  streams.advance();
  gpus.sleep(Math.max(0, isAbsolute ? microseconds - now : microseconds));
  sandbox.slice(event, EVENT_BYTES).fill(0);
  sandbox.setWord(result, 1);
  return ERRNO.success;
}

const refused: SystemCall = () => ERRNO.badDescriptor;

export const SYSTEM_CALLS: Record<string, SystemCall> = {
  args_sizes_get(process, count: number, bytes: number) {
    process.sandbox.setWord(count, process.args.length);
    process.sandbox.setWord(bytes, sum(encodedArgs(process).map(({ length }) => length)));
    return ERRNO.success;
  },

  args_get(process, pointers: number, texts: number) {
    let address = texts;
    encodedArgs(process).forEach((text, index) => {
      process.sandbox.setWord(pointers + index * WORD, address);
      process.sandbox.bytes.set(text, address);
      address += text.length;
    });
    return ERRNO.success;
  },

  environ_sizes_get({ sandbox }, count: number, bytes: number) {
    sandbox.setWord(count, 0);
    sandbox.setWord(bytes, 0);
    return ERRNO.success;
  },

  environ_get: () => ERRNO.success,

  /** Every clock counts from the start of the run. */
  clock_time_get(process, _clock: number, _precision: bigint, result: number) {
    process.hostPolls.count = 0;
    process.sandbox.view.setBigUint64(result, BigInt(Math.round(process.gpus.now() * 1000)), true);
    return ERRNO.success;
  },

  clock_res_get({ sandbox }, _clock: number, result: number) {
    sandbox.view.setBigUint64(result, 1n, true);
    return ERRNO.success;
  },

  poll_oneoff: sleep,
  sched_yield: () => ERRNO.success,

  /** The same numbers on every run, so that a simulation repeats. */
  random_get(process, address: number, bytes: number) {
    const target = process.sandbox.slice(address, bytes);
    for (let index = 0; index < target.length; index++) {
      process.randomState = (Math.imul(process.randomState, 1_664_525) + 1_013_904_223) | 0;
      target[index] = process.randomState >>> 24;
    }
    return ERRNO.success;
  },

  proc_exit(_, code: number) {
    throw new Exit(code & 0xff);
  },

  fd_write: write,

  /** Standard input is empty. */
  fd_read({ sandbox }, descriptor: number, _pieces: number, _count: number, result: number) {
    sandbox.setWord(result, 0);
    return descriptor === 0 ? ERRNO.success : ERRNO.badDescriptor;
  },

  fd_fdstat_get({ sandbox }, descriptor: number, result: number) {
    if (unsigned(descriptor) > 2) return ERRNO.badDescriptor;
    sandbox.slice(result, FDSTAT_BYTES).fill(0);
    sandbox.bytes[result] = CHARACTER_DEVICE;
    return ERRNO.success;
  },

  fd_seek: () => ERRNO.notSeekable,
  fd_close: () => ERRNO.success,
  fd_fdstat_set_flags: refused,
  fd_prestat_get: refused,
  fd_prestat_dir_name: refused,
};
