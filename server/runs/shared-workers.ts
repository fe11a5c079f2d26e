// The runner's threads, as one run may use them: each simulation and each compilation waits for its learner's turn.
import { createHash } from 'node:crypto';
import { at } from '../../labs/basics/lists';
import { MiB } from '../../labs/basics/units';
import type { Compilation, ProgramSource } from '../../labs/programs/definition/program';
import type { Emit } from '../../labs/result/events';
import { CANCELLED, type Executor } from '../../labs/run/executor';
import { Recent } from '../basics/recent';
import type { CompilerThread } from '../executors/compiler-thread';
import { FairQueue, type Claim, type Sharing } from '../executors/fair-queue';
import type { AllExecutors, Runner } from '../executors/runner';
import { SIMULATORS } from '../executors/simulator-pool';
import { COMPILERS, PROGRAM_SIMULATORS } from '../executors/worker-counts';
import { announceState } from './announcer';
import type { QueuedRun } from './queue';

/** A lesson's slowest run takes half a second. */
export const EXPERIMENTS = { width: SIMULATORS, turnSeconds: 2, longSeconds: 2 };
/** A turn is enough to mark any built-in exercise. */
export const PROGRAMS = { width: PROGRAM_SIMULATORS, turnSeconds: 20, longSeconds: 5 };
export const COMPILATIONS = { width: COMPILERS, turnSeconds: 15, longSeconds: 10 };
/** Once a class's run has been measured, its result waits this long at most for its expected ranges. */
export const EXPECTATION_GRACE_MS = 3000;

const KEPT_COMPILATIONS = 96;
const LARGEST_KEPT_BYTES = 2 * MiB;

const either = (...signals: (AbortSignal | undefined)[]) =>
  AbortSignal.any(signals.filter((signal) => signal !== undefined));

const keyOf = (source: ProgramSource) => createHash('sha256').update(JSON.stringify(source)).digest('hex');

/** A program that the compiler ran out of time on may compile on a less busy server. */
const isWorthKeeping = ({ program, diagnostics }: Compilation) =>
  program
    ? program.wasm.length <= LARGEST_KEPT_BYTES
    : diagnostics.every(({ code }) => code !== 'too-much-work');

/** Gives nothing as soon as the signal is aborted, while the work goes on unseen. */
function unlessCancelled<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => resolve(undefined));
    work.then(resolve, reject);
  });
}

export class SharedWorkers {
  readonly simulators: FairQueue;
  /** A program may take half a minute, and must not hold up a lesson. */
  readonly programs: FairQueue;
  readonly compilers: FairQueue;
  /** For the range that is expected beside a measurement, which must not wait behind learners' own simulations. */
  private readonly expectations: FairQueue;
  /** The latest to be used is last, and is used next, since it is warm. */
  private readonly idleCompilers: CompilerThread[];
  /** Marking runs a program, and the solution, once for each test. Only the first need wait for the compiler. */
  private readonly compiled = new Recent<Compilation>(KEPT_COMPILATIONS);

  constructor(
    private readonly runner: Runner,
    private readonly inClass: boolean,
    onChange: () => void,
  ) {
    const queueOf = (sharing: Omit<Sharing, 'mostEach'>, widthAlone: number) =>
      new FairQueue(
        inClass
          ? { ...sharing, mostEach: sharing.width - 1 }
          : { width: widthAlone, mostEach: widthAlone, turnSeconds: Infinity },
        onChange,
      );
    this.simulators = queueOf(EXPERIMENTS, SIMULATORS);
    this.programs = queueOf(PROGRAMS, SIMULATORS);
    this.compilers = queueOf(COMPILATIONS, 1);
    const width = runner.hardware.parallel + 1;
    this.expectations = queueOf({ ...EXPERIMENTS, width }, width);
    this.idleCompilers = runner.compilers.toReversed();
  }

  /** `measured` is aborted when a run on the GPUs has let go of them. */
  executorsFor(queued: QueuedRun, measured: AbortSignal): AllExecutors {
    const { runner } = this;
    const claim = this.claimOf(queued);
    return {
      hardware: runner.hardware,
      simulator:
        queued.run.source === 'measured'
          ? this.expectingSimulator(claim, measured)
          : this.simulatorIn(this.simulators, claim),
      simulateProgram: (job, signal) =>
        this.programs.take(claim, (putBack) => runner.simulateProgram(job, either(signal, putBack))),
      compiler: {
        compile: (source) => this.compile(claim, source),
        deviceSource: (source, program) =>
          this.withCompiler(claim, (compiler) => compiler.deviceSource(source, program)),
      },
    };
  }

  /** A waiting run has gained or lost a learner, who may be the one that it waits as. */
  reconsider(): void {
    for (const queue of [this.simulators, this.programs, this.compilers]) queue.advance();
  }

  private claimOf(queued: QueuedRun): Claim & { signal: AbortSignal } {
    const { tickets, learner, first, run, controller } = queued;
    return {
      learners: () => (tickets.size === 0 || first ? [learner] : [...tickets].map((held) => held.learner)),
      first,
      kind: run.experiment.id,
      signal: controller.signal,
      onWait(standing) {
        queued.standing = standing;
        if (!standing) announceState(queued);
      },
    };
  }

  private simulatorIn(queue: FairQueue, claim: Claim): Executor {
    return {
      execute: (request, hooks) => {
        let passedOn = 0;
        return queue.take(claim, (putBack) => {
          // A simulation repeats exactly, so one that starts again first says what it has said before.
          let said = 0;
          const emit: Emit = (event) => {
            said++;
            if (said <= passedOn) return;
            passedOn = said;
            hooks.emit?.(event);
          };
          const signal = either(claim.signal, putBack);
          return this.runner.simulator.execute(request, { ...hooks, emit, signal });
        });
      },
    };
  }

  private expectingSimulator(claim: Claim, measured: AbortSignal): Executor {
    const tooLate = new AbortController();
    if (this.inClass)
      measured.addEventListener('abort', () => {
        setTimeout(() => tooLate.abort(), EXPECTATION_GRACE_MS).unref();
      });
    const signal = either(claim.signal, tooLate.signal);
    const simulator = this.simulatorIn(this.expectations, { ...claim, signal, onWait: undefined });
    return { execute: (request, hooks) => simulator.execute(request, hooks).catch(() => CANCELLED) };
  }

  private async compile(
    claim: Claim & { signal: AbortSignal },
    source: ProgramSource,
  ): Promise<Compilation | undefined> {
    const key = keyOf(source);
    const compileAndKeep = async (compiler: CompilerThread) => {
      // Another learner's turn may have compiled it while this one waited.
      const compilation = this.compiled.get(key) ?? (await compiler.compile(source));
      if (compilation && isWorthKeeping(compilation)) this.compiled.set(key, compilation);
      return compilation;
    };
    return this.compiled.get(key) ?? this.withCompiler(claim, compileAndKeep);
  }

  /** Ending a compiler's thread slows the next job, so a cancelled job runs on, at its learner's cost. */
  private withCompiler<Value>(
    claim: Claim & { signal: AbortSignal },
    use: (compiler: CompilerThread) => Promise<Value>,
  ): Promise<Value | undefined> {
    const work = this.compilers.take(claim, async (putBack) => {
      const compiler = at(this.idleCompilers.splice(-1), 0);
      // The time may have gone on loading the compiler, which is not to be thrown away.
      putBack.addEventListener('abort', () => compiler.shortenLimit?.(COMPILATIONS.longSeconds));
      try {
        return await use(compiler);
      } finally {
        this.idleCompilers.push(compiler);
      }
    });
    return unlessCancelled(work, claim.signal);
  }
}
