import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { InputError } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import type { Ending } from '../../labs/result/events';
import type { LocalGpus, PhaseRequest, RunHooks } from '../../labs/run/executor';
import type { Survey } from '../../labs/run/target';
import type { Phase } from '../../labs/runtime/phase';
import { hardwareChild } from '../basics/paths';
import { CANCELLED, Child, type Watch } from './child-process';
import { isProgress } from './messages';

export const DEADLINE_MS = 60_000;

export interface LocalOptions {
  deadlineMs?: number;
  /** A run is about to follow, so the surveying child stays for it, and the driver starts only once. */
  hurried?: boolean;
}

/** This computer's GPUs. One child uses them at a time, since measurements disturb each other. */
export class LocalHardware implements LocalGpus {
  readonly parallel = 1;
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly closing = new AbortController();
  private surveyed?: Promise<Survey>;
  private uuids: string[] = [];
  /** Every GPU that the server was given, and those of them that it is to use if that is not all. */
  private given: { uuid: string; name: string }[] = [];
  private chosen?: string[];
  private surveyor?: Child;

  constructor(private readonly options: LocalOptions = {}) {
    setMaxListeners(0, this.closing.signal);
  }

  get gpus(): { name: string; used: boolean }[] {
    return this.given.map(({ uuid, name }) => ({ name, used: this.chosen?.includes(uuid) ?? true }));
  }

  /** Remembered until `again` asks for a fresh look. */
  survey(again = false): Promise<Survey> {
    if (again || !this.surveyed) this.surveyed = this.takeSurvey();
    return this.surveyed;
  }

  /** `places` are in `gpus`. The machine then has only those, numbered from 0. */
  async useOnly(places: number[]): Promise<void> {
    await this.survey();
    const stranger = places.find((place) => !this.given[place]);
    if (stranger !== undefined) throw new InputError('bad-request', `The server has no GPU ${stranger}.`);
    this.chosen = this.given.flatMap(({ uuid }, place) => (places.includes(place) ? uuid : []));
    await this.survey(true);
  }

  execute(request: PhaseRequest, hooks: RunHooks): Promise<Ending> {
    return this.inTurn(hooks.signal, request.phase, (child, watch) => {
      hooks.onStart?.();
      child.ask(
        { type: 'phase', request },
        { ...watch, onReply: (reply) => isProgress(reply) && hooks.emit?.(reply) },
      );
      return child.ending;
    });
  }

  async close(): Promise<void> {
    this.surveyor?.dismiss();
    this.closing.abort();
    await this.queue.onIdle();
    await this.surveyor?.gone;
  }

  /** A phase may only narrow what the server was given. Under another order, a list of numbers would name other GPUs. */
  private environmentOf({ visible, order }: Partial<Phase> = {}): Record<string, string> {
    const limited = order && process.env.CUDA_VISIBLE_DEVICES !== undefined;
    const uuids =
      visible?.map((gpu) => at(this.uuids, gpu)) ?? this.chosen ?? (limited ? this.uuids : undefined);
    return {
      ...(order && { CUDA_DEVICE_ORDER: order }),
      ...(uuids && { CUDA_VISIBLE_DEVICES: uuids.join() }),
    };
  }

  private async takeSurvey(): Promise<Survey> {
    let found: Survey | undefined;
    const { reason = '' } = await this.inTurn(
      undefined,
      undefined,
      (child, watch) =>
        new Promise((resolve) => {
          const onReply: Watch['onReply'] = (reply) => {
            if (reply.type === 'missing') found = { missing: reply.missing };
            if (reply.type !== 'machine') return;
            const { machine, uuids } = reply;
            found = { machine };
            this.uuids = uuids;
            if (!this.chosen)
              this.given = machine.gpus.map(({ card }, gpu) => ({ uuid: at(uuids, gpu), name: card.name }));
            if (this.options.hurried) this.surveyor = child;
            else child.dismiss();
            resolve({ status: 'ok' });
          };
          child.ask({ type: 'survey', hurried: this.options.hurried }, { ...watch, onReply });
          void child.ending.then(resolve);
        }),
    );
    const problem = "The lab could not read this computer's GPUs.";
    return found ?? { missing: { problem, remedy: 'Check that "nvidia-smi" works.', detail: reason } };
  }

  /** A phase sets things that a process reads only at its start, so it always gets a fresh one. */
  private async childFor(phase?: Phase): Promise<Child> {
    const { surveyor } = this;
    this.surveyor = undefined;
    if (surveyor && !surveyor.over && !phase) return surveyor;
    surveyor?.dismiss();
    await surveyor?.gone;
    // Given extra certificates, Node spends 90 ms reading all of them, and the child has no use for any.
    const env = { ...this.environmentOf(phase), NODE_EXTRA_CA_CERTS: undefined };
    return new Child({ command: [process.execPath, hardwareChild], env });
  }

  /** The ending is known before the child has let go of the GPU, so the queue waits longer than the caller. */
  private inTurn(
    cancel: AbortSignal | undefined,
    phase: Phase | undefined,
    work: (child: Child, watch: Omit<Watch, 'onReply'>) => Promise<Ending>,
  ) {
    // AbortSignal.any would keep every run's signal alive for as long as the lasting one.
    const controller = new AbortController();
    const sources = [this.closing.signal, cancel];
    const abort = () => controller.abort();
    for (const source of sources) source?.addEventListener('abort', abort);
    if (sources.some((source) => source?.aborted)) abort();
    const { signal } = controller;

    return new Promise<Ending>((resolve, reject) => {
      const cancelWhileWaiting = () => resolve(CANCELLED);
      signal.addEventListener('abort', cancelWhileWaiting);
      const turn = async () => {
        signal.removeEventListener('abort', cancelWhileWaiting);
        if (signal.aborted) return resolve(CANCELLED);
        const child = await this.childFor(phase);
        resolve(await work(child, { deadlineMs: this.options.deadlineMs ?? DEADLINE_MS, signal }));
        if (child !== this.surveyor) await child.gone;
      };
      this.queue
        .add(turn)
        .catch(reject)
        .finally(() => sources.forEach((source) => source?.removeEventListener('abort', abort)));
    });
  }
}
