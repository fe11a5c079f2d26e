import { Unsupported } from '../basics/errors';
import { checkPattern, quadGrid, raiseWords } from '../kernels';
import { managedMode } from '../machine/abilities';
import type { WrongData } from '../result/result';
import { subrange, WORD } from '../runtime/memory';
import { mapPattern, SEED_STEP, type Pattern } from '../runtime/pattern';
import type { Location, Memory, Stream } from '../runtime/runtime';
import type { Lab } from './lab';
import { launches } from './shares';

/** GB/s. Page faults are no quicker than this, whatever the link. */
const FAULTING_RATE = 6;

/** Judged by the GPU's attributes, never by its name. */
export function needPaging(lab: Lab, device: number): void {
  if (managedMode(lab.machine, lab.gpuOf(device)) === 'paging') return;
  throw new Unsupported(
    'This needs concurrent managed access, which Windows, WSL2 and GPUs before Pascal lack.',
  );
}

export function allocateManaged(lab: Lab, name: string, bytes: number, device: number): Memory {
  if (managedMode(lab.machine, lab.gpuOf(device)) === 'none')
    throw new Unsupported('This GPU has no managed memory.');
  return lab.allocate(name, 'managed', bytes, device);
}

/** A buffer of any kind that the CPU and a GPU work on in turn, and what it should hold by now. */
export class VerifiedBuffer {
  private pattern: Pattern;
  private misread?: WrongData;

  constructor(
    private readonly lab: Lab,
    readonly data: Memory,
    private readonly stream: Stream,
  ) {
    this.pattern = lab.verifier.newPattern();
    lab.trace.note('The CPU fills the buffer with a pattern');
    lab.runtime.host.fillPattern(data, this.pattern);
  }

  /** Queues a kernel that adds to every word: of the buffer itself, or of a copy that will come back to it. */
  raise(data = this.data): void {
    const { lab, stream } = this;
    const link = lab.topology.hostRoute(lab.gpuOf(stream.device)).ceiling ?? 1;
    const rate = data.kind === 'device' ? 20 : data.kind === 'managed' ? Math.min(link, FAULTING_RATE) : link;
    for (const { start, count } of launches(data.bytes, 1 / (1000 * rate))) {
      const args = { data: subrange(data, start, count), words: count / WORD, amount: SEED_STEP };
      lab.runtime.launchKernel(raiseWords, quadGrid(args.words), args, stream);
    }
    this.pattern = mapPattern(this.pattern, 1, SEED_STEP);
  }

  /** The GPU reads and writes all of it. */
  updateOnGpu(label = 'GPU kernel'): Promise<void> {
    return this.lab.recorder.pageStep(label, () => {
      this.raise();
      return this.lab.runtime.streamSynchronize(this.stream);
    });
  }

  /** The GPU only reads, and checks the words while it is at it. */
  readOnGpu(): Promise<void> {
    const { lab, stream, data, pattern } = this;
    const words = data.bytes / WORD;
    return lab.recorder.pageStep('GPU kernel', async () => {
      const found = await lab.verifier.judge(stream, words, (report) =>
        lab.runtime.launchKernel(
          checkPattern,
          lab.gridFor(stream.device, words),
          { data, words, ...pattern, report },
          stream,
        ),
      );
      if (found.wrongWords > 0) this.misread ??= { ...found, words };
    });
  }

  touchOnCpu(writes = true): Promise<void> {
    this.lab.trace.note(`The CPU ${writes ? 'writes' : 'reads'} one word of every page`);
    return this.lab.recorder.pageStep('CPU', () => this.lab.runtime.host.touchPages(this.data, writes));
  }

  prefetch(to: Location): Promise<void> {
    return this.lab.recorder.pageStep('Prefetch', () => {
      this.lab.runtime.memPrefetchAsync(this.data, to, this.stream);
      return this.lab.runtime.streamSynchronize(this.stream);
    });
  }

  async check(): Promise<WrongData | undefined> {
    return this.misread ?? this.lab.verifier.check(this.data, this.pattern, this.stream);
  }
}
