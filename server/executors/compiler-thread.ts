import { Worker } from 'node:worker_threads';
import { LIMITS } from '../../labs/programs/definition/limits';
import type {
  Compilation,
  CompiledProgram,
  DeviceSource,
  ProgramSource,
} from '../../labs/programs/definition/program';
import type { ProgramCompiler } from '../../labs/run/program-executors';
import { compilerWorker } from '../basics/paths';
import type { CompilerJob, CompilerReply } from '../compiler/worker';

/** The compiler holds about half a gigabyte, so it is let go when nobody is writing programs. */
const IDLE_MS = 15 * 60_000;
/** For the lab's own headers, on a slow and busy computer. */
const PREPARING_MS = 300_000;
/** Clang recurses deeply. */
const LIMITS_OF_THREAD = { stackSizeMb: 16 };

const WHAT_TO_SHRINK =
  'Look for a template or a macro that expands without end, or for a huge array with an initialiser.';
const TOO_SLOW = `Compiling takes more than the limit of ${LIMITS.compileSeconds} s. ${WHAT_TO_SHRINK}`;
const TOO_LARGE = `The compiler ran out of memory. ${WHAT_TO_SHRINK}`;

/** The program was too much for the compiler. */
class Overwhelmed extends Error {}

const ranOutOfRoom = ({ name, message }: Error) =>
  name === 'RuntimeError' ||
  /call stack|memory|allocation failed|Invalid (?:string|array) length/i.test(message);

/** Compiles one program at a time, in a thread that starts when it is first needed and is kept warm. */
export class CompilerThread implements ProgramCompiler {
  private worker?: Worker;
  private latest: Promise<unknown> = Promise.resolve();
  private idle?: NodeJS.Timeout;
  /** Lowers the limit of the job that is under way, in seconds of work on the program's own text. */
  shortenLimit?: (seconds: number) => void;

  async compile(source: ProgramSource, signal?: AbortSignal): Promise<Compilation | undefined> {
    try {
      return await this.inTurn<Compilation>({ source }, signal);
    } catch (error) {
      if (!(error instanceof Overwhelmed)) throw error;
      return {
        diagnostics: [
          { code: 'too-much-work', severity: 'error', message: error.message, file: source.file },
        ],
      };
    }
  }

  deviceSource(
    source: ProgramSource,
    program: CompiledProgram,
    signal?: AbortSignal,
  ): Promise<DeviceSource | undefined> {
    return this.inTurn<DeviceSource>({ source, program }, signal);
  }

  async close(): Promise<void> {
    const { worker } = this;
    clearTimeout(this.idle);
    this.worker = undefined;
    await worker?.terminate();
  }

  /** A job that is cancelled after it has begun runs on unseen, since ending the thread would slow the next one. */
  private inTurn<Answer>(job: CompilerJob, signal?: AbortSignal): Promise<Answer | undefined> {
    return new Promise((resolve, reject) => {
      const cancel = () => resolve(undefined);
      if (signal?.aborted) return cancel();
      signal?.addEventListener('abort', cancel);
      this.latest = this.latest
        .then(() => (signal?.aborted ? undefined : this.carryOut<Answer>(job)))
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener('abort', cancel));
    });
  }

  private carryOut<Answer>(job: CompilerJob): Promise<Answer | undefined> {
    clearTimeout(this.idle);
    // A thread that is being ended may still raise an error, when no job listens for it.
    this.worker ??= new Worker(compilerWorker, { resourceLimits: LIMITS_OF_THREAD }).on(
      'error',
      () => undefined,
    );
    const { worker } = this;
    return new Promise((resolve, reject) => {
      const stopListening = () => {
        clearTimeout(deadline);
        this.shortenLimit = undefined;
        worker.off('message', onReply).off('error', onError).off('exit', onExit);
      };
      const fail = (error: Error) => {
        stopListening();
        void this.close();
        reject(error);
      };
      const onError = (error: Error) => fail(ranOutOfRoom(error) ? new Overwhelmed(TOO_LARGE) : error);
      const onExit = () => {
        stopListening();
        resolve(undefined);
      };
      let limitSeconds = LIMITS.compileSeconds;
      let readingSince: number | undefined;
      const holdToLimit = () => {
        if (readingSince === undefined) return;
        const leftMs = readingSince + limitSeconds * 1000 - performance.now();
        clearTimeout(deadline);
        deadline = setTimeout(() => fail(new Overwhelmed(TOO_SLOW)), Math.max(0, leftMs));
      };
      this.shortenLimit = (seconds) => {
        limitSeconds = seconds;
        holdToLimit();
      };
      const onReply = (reply: CompilerReply) => {
        if (reply.type === 'reading') {
          readingSince = performance.now();
          holdToLimit();
          return;
        }
        stopListening();
        this.idle = setTimeout(() => void this.close(), IDLE_MS).unref();
        resolve(reply.answer as Answer);
      };

      let deadline = setTimeout(() => fail(new Error('The compiler did not start.')), PREPARING_MS);
      worker.on('message', onReply).on('error', onError).on('exit', onExit).postMessage(job);
    });
  }
}
