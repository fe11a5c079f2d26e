import { existsSync } from 'node:fs';
import type { ClassSettings, QueueEntry } from '../../labs/api/class';
import { InputError, messageOf, unknownName } from '../../labs/basics/errors';
import { range } from '../../labs/basics/lists';
import { anyExperiment } from '../../labs/browser/experiments';
import { infoOf } from '../../labs/definition/experiment-info';
import { chooseMachine } from '../../labs/run/choose-machine';
import { isProgram } from '../../labs/run/plan-program';
import type { KnownMachine } from '../../labs/run/target';
import { INSTRUCTOR } from '../basics/learners';
import type { Library } from '../content/library';
import { LocalHardware } from '../executors/local-hardware';
import type { Runner } from '../executors/runner';
import { parseMachineFile } from '../files/machine-file';
import { readText } from '../files/read-text';
import { findStep } from '../learning/find-step';
import type { Machines } from '../learning/machines';
import type { OpenPages } from '../learning/open-pages';
import type { WorkReader } from '../learning/work-reader';
import type { QueuedRun } from '../runs/queue';
import type { Runs } from '../runs/runs';
import type { ClassStore, Student } from '../store/class-store';
import type { RunStore } from '../store/run-store';
import type { WorkStore } from '../store/work-store';
import { Roster } from './roster';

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
  openPages: OpenPages;
  workReader: WorkReader;
  stores: { work: WorkStore; runs: RunStore };
  allowIommuPeers?: boolean;
  /** Where `lanelab rehearse` leaves its recording. */
  rehearsalFile: string;
}

/** What an instructor can do to a class. Its settings outlast a restart. */
export class Classroom {
  readonly roster: Roster;
  settings: ClassSettings;
  rehearsal?: KnownMachine;

  constructor(
    private readonly store: ClassStore,
    private readonly dependencies: Dependencies,
  ) {
    this.roster = new Roster(store);
    // A class that an earlier lab stored lacks the newer settings.
    this.settings = { ...DEFAULTS, ...store.setting('class', DEFAULTS) };
    this.restore('paused');
    this.restore('recording');
    if (this.settings.gpus) this.restore('gpus');
  }

  get queue(): QueueEntry[] {
    const nicknames = new Map(this.roster.students.map(({ id, nickname }) => [id, nickname]));
    return this.dependencies.runs.hardware.entries.map(({ id, run, state, tickets }) => ({
      id,
      state,
      experiment: run.experiment.id,
      learners: [...tickets].map(({ learner }) => nicknames.get(learner) ?? 'You'),
    }));
  }

  async change(changes: Partial<ClassSettings>): Promise<void> {
    await this.apply(changes);
    const settings = { ...this.settings, ...changes };
    this.store.set('class', settings);
    this.settings = settings;
    if ('gpus' in changes || 'recording' in changes) this.dependencies.openPages.tell({ type: 'machines' });
    if ('plan' in changes) this.dependencies.openPages.tell({ type: 'course' });
  }

  /** Told of every request in which a student opens a lesson, or does something in one. */
  noteActivity(student: Student, lesson: string, what: 'opened' | 'worked'): void {
    if (what === 'opened') this.roster.noteOpenLesson(student, lesson);
  }

  async cancelRun(id: string): Promise<void> {
    const { runs } = this.dependencies;
    const queued = runs.hardware.entries.find((entry) => entry.id === id);
    if (!queued) throw new InputError('not-found', 'That run is no longer in the queue.');
    await runs.stop(queued);
  }

  async removeStudent(id: string): Promise<void> {
    this.roster.remove(this.roster.student(id));
    this.dependencies.openPages.closeAllOf(id);
    await this.dependencies.runs.cancelAllOf(id);
  }

  /** Runs on the instructor's chosen machine if it will do, as the lesson's own button would. */
  async runForAll(lesson: string, id: string): Promise<void> {
    const { library, machines, runner, runs, openPages, allowIommuPeers } = this.dependencies;
    const compiled = await library.rendered(lesson);
    const block = findStep(compiled.lesson, 'run', id);
    const { target, params } = chooseMachine(
      { ...block, experiment: infoOf(anyExperiment(block.experiment)) },
      await machines.selected(INSTRUCTOR),
      library.machines.get(block.fallback),
    );
    const request = { experiment: block.experiment, changes: block.changes, params, allowIommuPeers };
    const planned = await runner.plan(request, machines.find(INSTRUCTOR, target.id));

    const everyone = [INSTRUCTOR, ...this.roster.students.map((student) => student.id)];
    runs.startForAll(everyone, planned, { lesson, id });
    openPages.tell({ type: 'work', lesson });
  }

  /** A GPU or the recording may have gone since the last start. Then that one setting goes back to its default. */
  private restore(name: keyof ClassSettings): void {
    this.apply({ [name]: this.settings[name] }).catch((error: unknown) => {
      this.settings = { ...this.settings, [name]: DEFAULTS[name] };
      console.error(messageOf(error));
    });
  }

  private async apply({
    paused,
    recording,
    programsOnGpus,
    plan,
    gpus,
  }: Partial<ClassSettings>): Promise<void> {
    const { library, runs } = this.dependencies;
    if (plan && !library.plans.has(plan)) throw unknownName('plan', plan, library.plans.keys());
    if (recording !== undefined) this.useRecording(recording);
    if (paused !== undefined) runs.hardware.paused = paused;
    // Runs that were planned for the GPUs as they were would name the wrong ones, or wait for one that has failed.
    if (gpus !== undefined || recording) await this.stopHardwareRuns();
    if (programsOnGpus === false) await this.stopHardwareRuns(isStudentsProgram);
    if (gpus !== undefined) await this.useGpus(gpus);
  }

  private useRecording(wanted: boolean): void {
    const { machines, rehearsalFile: file } = this.dependencies;
    if (existsSync(file)) this.rehearsal = parseMachineFile('rehearsal', readText(file), file);
    if (wanted && !this.rehearsal)
      throw new InputError('locked', 'There is no recording to switch to. Run "lanelab rehearse" first.');
    machines.substituteRecording = wanted ? this.rehearsal : undefined;
  }

  /** From the back of the queue, so that stopping one run does not start the next. */
  private async stopHardwareRuns(which: (queued: QueuedRun) => boolean = () => true): Promise<void> {
    const { runs } = this.dependencies;
    const { waiting, running } = runs.hardware;
    await Promise.all([...waiting.toReversed(), ...running].filter(which).map((queued) => runs.stop(queued)));
  }

  /** Null means all of them. */
  private async useGpus(indexes: number[] | null): Promise<void> {
    const { hardware } = this.dependencies.runner;
    if (!(hardware instanceof LocalHardware))
      throw new InputError('bad-request', 'On a cluster, Slurm chooses the GPUs.');
    await hardware.useOnly(indexes ?? range(hardware.gpus.length));
  }
}
