// A class's settings, and what each does to the queue and the GPUs. They outlast a restart.
import { existsSync } from 'node:fs';
import type { ClassSettings } from '../../labs/api/class';
import { InputError, messageOf, unknownName } from '../../labs/basics/errors';
import { range } from '../../labs/basics/lists';
import { isProgram } from '../../labs/run/plan-program';
import type { KnownMachine } from '../../labs/run/target';
import type { Library } from '../content/library';
import { LocalHardware } from '../executors/local-hardware';
import type { Runner } from '../executors/runner';
import { parseMachineFile } from '../files/machine-file';
import { readText } from '../files/read-text';
import type { Machines } from '../learning/machines';
import type { QueuedRun } from '../runs/queue';
import type { Runs } from '../runs/runs';
import type { ClassStore } from '../store/class-store';

const DEFAULTS: ClassSettings = {
  paused: false,
  closed: false,
  recording: false,
  programsOnGpus: false,
  plan: null,
  gpus: null,
};

const isStudentsProgram = ({ run }: QueuedRun) => isProgram(run) && run.request.hardware !== 'owner';

interface Dependencies {
  library: Library;
  machines: Machines;
  runner: Runner;
  runs: Runs;
  /** Where `lanelab rehearse` leaves its recording. */
  rehearsalFile: string;
}

export class Settings {
  current: ClassSettings;
  rehearsal?: KnownMachine;

  constructor(
    private readonly store: ClassStore,
    private readonly dependencies: Dependencies,
  ) {
    // A class that an earlier lab stored lacks the newer settings.
    this.current = { ...DEFAULTS, ...store.setting('class', DEFAULTS) };
    const { paused, recording, gpus } = this.current;
    dependencies.runs.hardware.paused = paused;
    void this.restore('recording', () => {
      this.readRehearsal(recording);
      return this.apply({ recording });
    });
    if (gpus) void this.restore('gpus', () => this.useGpus(gpus));
  }

  /** All is checked, then stored, and only then done. So a change that is refused, or that a full disk loses, does nothing. */
  async change(changes: Partial<ClassSettings>): Promise<void> {
    await this.check(changes);
    const settings = { ...this.current, ...changes };
    this.store.set('class', settings);
    this.current = settings;
    await this.apply(changes);
  }

  /** A GPU or the recording may have gone since the last start. Then that one setting goes back to its default. */
  private async restore(name: keyof ClassSettings, use: () => Promise<void>): Promise<void> {
    try {
      await use();
    } catch (error) {
      this.current = { ...this.current, [name]: DEFAULTS[name] };
      console.error(messageOf(error));
    }
  }

  private async check({ plan, recording, gpus }: Partial<ClassSettings>): Promise<void> {
    const { plans } = this.dependencies.library;
    if (plan && !plans.has(plan)) throw unknownName('plan', plan, plans.keys());
    if (recording) this.readRehearsal(true);
    if (gpus === undefined) return;
    const hardware = this.localHardware();
    await hardware.survey();
    const absent = gpus?.find((index) => index >= hardware.gpus.length);
    if (absent !== undefined) throw new InputError('bad-request', `The server has no GPU ${absent}.`);
  }

  private async apply({ paused, recording, programsOnGpus, gpus }: Partial<ClassSettings>): Promise<void> {
    const { machines, runs } = this.dependencies;
    if (recording !== undefined) machines.substituteRecording = recording ? this.rehearsal : undefined;
    if (paused !== undefined) runs.hardware.paused = paused;
    // Runs that were planned for the GPUs as they were would name the wrong ones, or wait for one that has failed.
    if (gpus !== undefined || recording) await this.stopHardwareRuns();
    if (programsOnGpus === false) await this.stopHardwareRuns(isStudentsProgram);
    if (gpus !== undefined) await this.useGpus(gpus);
  }

  private readRehearsal(isNeeded: boolean): void {
    const file = this.dependencies.rehearsalFile;
    if (existsSync(file)) this.rehearsal = parseMachineFile('rehearsal', readText(file), file);
    if (isNeeded && !this.rehearsal)
      throw new InputError('locked', 'There is no recording to switch to. Run "lanelab rehearse" first.');
  }

  /** From the back of the queue, so that stopping one run does not start the next. */
  private async stopHardwareRuns(which: (queued: QueuedRun) => boolean = () => true): Promise<void> {
    const { runs } = this.dependencies;
    const { waiting, running } = runs.hardware;
    await Promise.all([...waiting.toReversed(), ...running].filter(which).map((queued) => runs.stop(queued)));
  }

  /** Null means all of them. */
  private async useGpus(indexes: number[] | null): Promise<void> {
    const hardware = this.localHardware();
    await hardware.useOnly(indexes ?? range(hardware.gpus.length));
  }

  private localHardware(): LocalHardware {
    const { hardware } = this.dependencies.runner;
    if (hardware instanceof LocalHardware) return hardware;
    throw new InputError('bad-request', 'On a cluster, Slurm chooses the GPUs.');
  }
}
