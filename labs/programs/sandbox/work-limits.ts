// Ends a program that goes on for too long, or says too much.
import { formatBytes } from '../../basics/units';
import { LIMITS } from '../definition/limits';
import { Fatal } from '../definition/problems';
import type { Location } from '../definition/program';
import type { Sandbox } from './sandbox';

/** support.cc: __lanelab_turn. */
export const TURNS_BETWEEN_CHECKS = 65_536;

export const formatCount = (count: number) => count.toLocaleString('en-GB');

export const tooMuchWork = (message: string, at?: Location, outgrewSimulation = false) =>
  new Fatal({ code: 'too-much-work', message, at }, outgrewSimulation);

export const TOO_LONG_TO_SIMULATE = `Simulating the program takes more than the limit of ${LIMITS.simulationSeconds} s. Use smaller arrays or fewer iterations, or look for a loop that never ends.`;

export class WorkLimits {
  private hostTurns = 0;
  private accesses = 0;
  private operations = 0;
  private outputBytes = 0;

  /** On real GPUs the run's deadline takes the place of the limits on time and on turns. */
  constructor(
    private readonly sandbox: Sandbox,
    readonly simulated: boolean,
  ) {}

  checkTime(at?: Location): void {
    if (this.simulated && this.sandbox.platform.secondsSoFar() > LIMITS.simulationSeconds)
      throw tooMuchWork(TOO_LONG_TO_SIMULATE, at, true);
  }

  hostTurned(at?: Location): void {
    this.hostTurns += TURNS_BETWEEN_CHECKS;
    if (this.simulated && this.hostTurns > LIMITS.hostTurns) {
      const message = `The host’s loops have turned more than the limit of ${formatCount(LIMITS.hostTurns)} times, and this one is still turning. Check that its condition can become false, or give it less to do.`;
      throw tooMuchWork(message, at);
    }
    this.checkTime(at);
  }

  countAccesses(count: number, launchedAt?: Location): void {
    this.accesses += count;
    if (this.accesses > LIMITS.accesses) {
      const message = `With this launch the program’s kernels pass the limit of ${formatCount(LIMITS.accesses)} threads and accesses that the simulator traces. Use smaller arrays or fewer iterations.`;
      throw tooMuchWork(message, launchedAt, true);
    }
    this.checkTime(launchedAt);
  }

  countOperation(at?: Location): void {
    this.operations++;
    if (this.simulated && this.operations > LIMITS.operations) {
      const message = `The program has queued more than the limit of ${formatCount(LIMITS.operations)} copies, launches and events. Use fewer iterations, or look for a loop that never ends.`;
      throw tooMuchWork(message, at, true);
    }
  }

  /** Gives how many of these bytes may still be printed. The caller prints those, and then calls `checkOutput`. */
  countOutput(bytes: number): number {
    const room = Math.max(0, LIMITS.outputBytes - this.outputBytes);
    this.outputBytes += bytes;
    return Math.min(bytes, room);
  }

  checkOutput(): void {
    if (this.outputBytes > LIMITS.outputBytes) throw tooMuchWork(TOO_MUCH_OUTPUT, this.sandbox.site());
  }
}

export const TOO_MUCH_OUTPUT = `The program prints more than the limit of ${formatBytes(LIMITS.outputBytes)}. Print a summary or the first few values, and in a kernel print from one thread.`;
