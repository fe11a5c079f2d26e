import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { InputError } from '../../labs/basics/errors';
import type { Complaint } from '../../labs/diagnosis/definition/complaints';
import { readerWorker } from '../basics/paths';
import type { OwnMachine } from '../files/machine-file';
import { FairQueue } from './fair-queue';
import type { ReaderReply, Reading } from './reader-worker';

/** Each holds its text in memory while it waits. */
export const MAX_WAITING_TEXTS = 8;

/** Reads what learners paste and open, in a thread and in their turn, since a megabyte takes half a second. */
export class Reader {
  readonly queue = new FairQueue({ width: 1, mostEach: 1, turnSeconds: 0.5 });
  private readonly closing = new AbortController();
  private worker?: Worker;

  /** As `lanelab import --json` answers. It comes as text, since the server only passes it on. */
  pasteAsJson(learner: string, text: string, complaint?: Complaint): Promise<string> {
    return this.inTurn(learner, { type: 'paste', text, complaint });
  }

  machine(learner: string, text: string, file: string): Promise<OwnMachine> {
    return this.inTurn(learner, { type: 'machine', text, file });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.worker?.terminate();
  }

  private async inTurn<Answer>(learner: string, reading: Reading): Promise<Answer> {
    const own = this.queue.waiting.filter(({ claim }) => claim.learners().includes(learner));
    if (own.length >= MAX_WAITING_TEXTS)
      throw new InputError('too-many-requests', 'Your earlier texts are still being read. Wait for them.');

    const claim = { learners: () => [learner], kind: reading.type };
    const reply = await this.queue.take(claim, () => this.read(reading));
    if ('refusal' in reply) throw new InputError(reply.refusal.code, reply.refusal.message);
    return reply.answer as Answer;
  }

  private async read(reading: Reading): Promise<ReaderReply> {
    const { signal } = this.closing;
    try {
      signal.throwIfAborted();
      this.worker ??= new Worker(readerWorker);
      this.worker.postMessage(reading);
      const [reply] = (await once(this.worker, 'message', { signal })) as [ReaderReply];
      return reply;
    } catch (error) {
      if (signal.aborted)
        throw new InputError('locked', 'The lab is stopping. Send that again once it has restarted.');
      this.worker = undefined;
      throw error;
    }
  }
}
