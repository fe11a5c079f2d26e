import { at, range } from '../basics/lists';
import { checkPattern, fillPattern } from '../kernels/verify';
import type { WrongData } from '../result/result';
import { subrange, WORD, type Memory } from '../runtime/memory';
import { NO_MISMATCH, patternOf, POISON, type Mismatch, type Pattern } from '../runtime/pattern';
import type { Stream } from '../runtime/runtime';
import { describeMismatch } from './mismatch';
import type { RunContext } from './run-context';

const WORDS_SHOWN = 4;

/** Fills and checks buffers, always on the processor that owns them. Each call leaves its stream idle. */
export class Verifier {
  private readonly resources = new Map<number, { report: Memory; onHost: Memory; stream: Stream }>();
  private lastSeed = 0;

  constructor(private readonly context: RunContext) {}

  newPattern(): Pattern {
    return patternOf(++this.lastSeed);
  }

  /** Fills a source with a pattern, by default one of its own, and gives that. */
  async fill(data: Memory, preferred: Stream, pattern = this.newPattern()): Promise<Pattern> {
    const { runtime, trace } = this.context;
    if (data.kind === 'device') {
      const stream = this.streamFor(data, preferred);
      const args = { data, words: data.bytes / WORD, ...pattern };
      runtime.launchKernel(fillPattern, this.context.gridFor(stream.device, data.bytes / WORD), args, stream);
      await runtime.streamSynchronize(stream);
    } else {
      trace.note('The CPU fills the source with a pattern');
      runtime.host.fillPattern(data, pattern);
    }
    return pattern;
  }

  async poison(data: Memory, preferred: Stream): Promise<void> {
    const { runtime, trace } = this.context;
    trace.note('Spoil the destination, so that only the timed work can make it right');
    if (data.kind !== 'device') return runtime.host.fill(data, POISON);
    const stream = this.streamFor(data, preferred);
    runtime.memsetAsync(data, POISON, stream);
    await runtime.streamSynchronize(stream);
  }

  /** Gives nothing if every word is right. */
  async check(data: Memory, pattern: Pattern, preferred: Stream): Promise<WrongData | undefined> {
    const { runtime, trace } = this.context;
    const onGpu = data.kind === 'device';
    const words = data.bytes / WORD;
    const stream = this.streamFor(data, preferred);
    trace.note(`The ${onGpu ? 'GPU' : 'CPU'} checks every word that arrived`);
    const found = onGpu
      ? await this.checkOnGpu(data, pattern, stream)
      : runtime.host.checkPattern(data, pattern);
    if (found.wrongWords === 0) return undefined;
    const firstWrong = Math.min(found.firstWrong, words - 1);
    const shown = subrange(data, firstWrong * WORD, Math.min(WORDS_SHOWN, words - firstWrong) * WORD);
    const wrong = { wrongWords: Math.min(found.wrongWords, words), firstWrong, words };
    return { ...wrong, ...describeMismatch(wrong, await this.read(shown, stream), pattern) };
  }

  /** Counts wrong words by a kernel, on the GPU of `stream`. */
  checkOnGpu(data: Memory, pattern: Pattern, stream: Stream): Promise<Mismatch> {
    const { context } = this;
    const words = data.bytes / WORD;
    return this.runCheckKernel(stream, words, (report) => {
      const args = { data, words, ...pattern, report };
      context.runtime.launchKernel(checkPattern, context.gridFor(stream.device, words), args, stream);
    });
  }

  /** Compares a small buffer on a GPU with words that the CPU has worked out. */
  async checkAgainst(data: Memory, wanted: Uint32Array, stream: Stream): Promise<WrongData | undefined> {
    this.context.trace.note('The CPU compares the answer with its own');
    const found = await this.read(data, stream);
    const wrong = range(found.length).filter((index) => found[index] !== wanted[index]);
    if (wrong.length === 0) return undefined;
    return { wrongWords: wrong.length, firstWrong: at(wrong, 0), words: wanted.length };
  }

  /** Brings a small buffer to the CPU. */
  async read(data: Memory, preferred: Stream): Promise<Uint32Array> {
    const { runtime } = this.context;
    if (data.kind !== 'device') return runtime.host.read(data);
    const stream = this.streamFor(data, preferred);
    const onHost = runtime.mallocPageable(data.bytes);
    runtime.host.fill(onHost, POISON);
    runtime.memcpyAsync(onHost, data, stream);
    await runtime.streamSynchronize(stream);
    const words = runtime.host.read(onHost);
    runtime.free(onHost);
    return words;
  }

  /** Gives a checking kernel a clean report to write in, and reads it. `count` things are being checked. */
  async runCheckKernel(stream: Stream, count: number, launch: (report: Memory) => void): Promise<Mismatch> {
    const { runtime } = this.context;
    const { report, onHost } = this.resourcesOn(stream.device);
    // A report that never comes back must not read as a clean one.
    runtime.host.write(onHost, Uint32Array.of(count, 0));
    runtime.memsetAsync(subrange(report, 0, WORD), NO_MISMATCH.wrongWords, stream);
    runtime.memsetAsync(subrange(report, WORD, WORD), NO_MISMATCH.firstWrong, stream);
    launch(report);
    runtime.memcpyAsync(onHost, report, stream);
    await runtime.streamSynchronize(stream);
    const [wrongWords = count, firstWrong = 0] = runtime.host.read(onHost);
    // Nor must one that was zeroed on the way: a clean report names no first wrong word.
    const zeroed = wrongWords === 0 && firstWrong !== NO_MISMATCH.firstWrong;
    return zeroed ? { wrongWords: count, firstWrong: 0 } : { wrongWords, firstWrong };
  }

  /** Another GPU's stream would reach the buffer over the very link that is being tested. */
  private streamFor({ kind, device = 0 }: Memory, preferred: Stream): Stream {
    if (kind !== 'device' || device === preferred.device) return preferred;
    return this.resourcesOn(device).stream;
  }

  private resourcesOn(device: number) {
    const resources = this.resources.get(device) ?? {
      report: this.context.allocate('report', 'device', 2 * WORD, device),
      onHost: this.context.allocate('reportOnHost', 'pinned', 2 * WORD, device),
      stream: this.context.runtime.streamCreate(device),
    };
    this.resources.set(device, resources);
    return resources;
  }
}
