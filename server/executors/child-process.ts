import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ending } from '../../labs/result/events';
import type { Reply, ToChild } from './messages';

/** A process stuck inside the kernel's driver can outlast even SIGKILL, and must not hold up the lab. */
const EXIT_GRACE_MS = 5000;

export const CANCELLED: Ending = { status: 'cancelled', reason: 'The run was cancelled.' };

export interface Launch {
  command: string[];
  env?: NodeJS.ProcessEnv;
  /** It may wait its turn for any length of time. */
  queues?: boolean;
  /** Ends what killing the command would leave behind. */
  stop?: () => Promise<unknown>;
}

export interface Watch {
  deadlineMs: number;
  signal?: AbortSignal;
  onReply(reply: Exclude<Reply, { type: 'end' }>): void;
}

function parseReply(line: string): Reply | undefined {
  try {
    return line.startsWith('{"type":') ? (JSON.parse(line) as Reply) : undefined;
  } catch {
    // The last line of a child that died while writing it.
    return undefined;
  }
}

/** One hardware child, from its start until it is gone. */
export class Child {
  /** After any ending but a good one, this waits until the process is gone. */
  readonly ending: Promise<Ending>;
  readonly gone: Promise<void>;
  private readonly process: ChildProcessWithoutNullStreams;
  private watch?: Watch;
  private deadline?: NodeJS.Timeout;
  private step = '';
  over = false;
  private end: (ending: Ending) => void = () => undefined;
  private readonly cancel = () => this.end(CANCELLED);

  constructor(private readonly launch: Launch) {
    const [command = '', ...args] = launch.command;
    // CUDA_LAUNCH_BLOCKING would make the gate's own launch wait for the gate to open.
    this.process = spawn(command, args, {
      env: { ...process.env, ...launch.env, CUDA_LAUNCH_BLOCKING: '0' },
    });
    const closed = new Promise((resolve) => this.process.once('close', resolve));
    const ended = this.listen();
    this.gone = ended.then(async ({ status }) => {
      const closedInTime = () => Promise.race([closed, sleep(EXIT_GRACE_MS, undefined, { ref: false })]);
      if (status !== 'ok') await launch.stop?.();
      if (status === 'ok' || launch.stop) await closedInTime();
      this.process.kill('SIGKILL');
      await closedInTime();
    });
    this.ending = ended.then((ending) => (ending.status === 'ok' ? ending : this.gone.then(() => ending)));
  }

  /** The deadline runs from now, or behind a batch system from when the child first speaks. */
  ask(message: ToChild, watch: Watch): void {
    this.unwatch();
    if (this.over) return;
    this.watch = watch;
    watch.signal?.addEventListener('abort', this.cancel);
    if (watch.signal?.aborted) return this.cancel();
    if (!this.launch.queues) this.startClock(watch);
    this.process.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Tells a child that has surveyed that no run will follow. */
  dismiss(): void {
    this.process.stdin.end();
    setTimeout(() => this.end({ status: 'ok' }), EXIT_GRACE_MS).unref();
  }

  private startClock({ deadlineMs }: Watch): void {
    this.deadline ??= setTimeout(() => {
      this.end({
        status: 'hung',
        reason: `The run had not finished after ${deadlineMs / 1000} s${this.step}, so the lab ended it.`,
      });
    }, deadlineMs);
  }

  private unwatch(): void {
    clearTimeout(this.deadline);
    this.watch?.signal?.removeEventListener('abort', this.cancel);
    this.deadline = undefined;
    this.watch = undefined;
  }

  private listen(): Promise<Ending> {
    const { stdin, stdout, stderr } = this.process;
    let lastWords = '';
    let spoke = false;
    stderr.setEncoding('utf8').on('data', (text: string) => (lastWords = (lastWords + text).slice(-600)));
    // A child that has died cannot be written to; its exit tells why.
    stdin.on('error', () => undefined);

    return new Promise((resolve) => {
      this.end = (ending) => {
        this.unwatch();
        this.over = true;
        resolve(ending);
      };
      createInterface({ input: stdout }).on('line', (line) => {
        const reply = parseReply(line);
        if (!reply || !this.watch) return;
        spoke = true;
        this.startClock(this.watch);
        if (reply.type === 'step') this.step = ` (in the step "${reply.title}")`;
        // A child that has surveyed may wait as long as the user takes over a question.
        if (reply.type === 'machine' && !this.launch.queues) clearTimeout(this.deadline);
        if (reply.type === 'end') this.end(reply.ending);
        else this.watch.onReply(reply);
      });
      this.process.once('error', ({ message }) =>
        this.end({ status: 'failed', reason: `The run could not start: ${message}` }),
      );
      this.process.once('close', (code, killedBy) => {
        const how = killedBy ? `crashed with ${killedBy}` : `exited with code ${code}`;
        const what =
          this.launch.queues && !spoke
            ? 'The cluster did not start the job.'
            : `The run's process ${how}${this.step}.`;
        this.end({ status: 'failed', reason: `${what} ${lastWords}`.trim() });
      });
    });
  }
}
