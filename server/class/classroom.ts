import { existsSync } from 'node:fs';
import type { ClassSettings, QueueEntry } from '../../labs/api/class';
import { InputError, messageOf, unknownName } from '../../labs/basics/errors';
import { anyExperiment } from '../../labs/browser/experiments';
import { infoOf } from '../../labs/definition/experiment-info';
import { blocksOf } from '../../labs/lesson/lesson';
import { chooseMachine } from '../../labs/run/choose-machine';
import type { KnownMachine } from '../../labs/run/target';
import { LocalHardware } from '../executors/local-hardware';
import { parseMachineFile } from '../files/machine-file';
import { readText } from '../files/read-text';
import type { Workings } from '../http/services';
import type { ClassStore } from '../store/class-store';
import { INSTRUCTOR, Roster } from './roster';

const AT_FIRST: ClassSettings = { paused: false, closed: false, recording: false, plan: null, gpus: null };

/** What an instructor can do to a class. Its settings outlast a restart. */
export class Classroom {
  readonly roster: Roster;
  settings: ClassSettings;
  rehearsal?: KnownMachine;

  constructor(
    private readonly lab: Workings,
    private readonly store: ClassStore,
    private readonly rehearsalFile: string,
  ) {
    this.roster = new Roster(store);
    this.settings = store.setting('class', AT_FIRST);
    const { paused, recording, gpus } = this.settings;
    // One by one, since a GPU or the recording may have gone since the last start.
    for (const [name, value] of Object.entries({ paused, recording, ...(gpus && { gpus }) })) {
      this.apply({ [name]: value }).catch((error: unknown) => {
        this.settings = { ...this.settings, [name]: AT_FIRST[name as 'gpus'] };
        console.error(messageOf(error));
      });
    }
  }

  get queue(): QueueEntry[] {
    const names = new Map(this.roster.students.map(({ id, nickname }) => [id, nickname]));
    return this.lab.runs.hardware.entries.map(({ id, run, state, tickets }) => ({
      id,
      state,
      experiment: run.experiment.id,
      learners: [...tickets].map(({ learner }) => names.get(learner) ?? 'You'),
    }));
  }

  async change(wishes: Partial<ClassSettings>): Promise<void> {
    await this.apply(wishes);
    this.store.set('class', { ...this.settings, ...wishes });
    this.settings = { ...this.settings, ...wishes };
    if ('gpus' in wishes || 'recording' in wishes) this.lab.news.tell({ type: 'machines' });
    if ('plan' in wishes) this.lab.news.tell({ type: 'course' });
  }

  async cancel(id: string): Promise<void> {
    const job = this.lab.runs.hardware.entries.find((candidate) => candidate.id === id);
    if (!job) throw new InputError('not-found', 'That run is no longer in the queue.');
    await this.lab.runs.stop(job);
  }

  async remove(id: string): Promise<void> {
    this.roster.remove(this.roster.student(id));
    this.lab.news.dismiss(id);
    await this.lab.runs.cancelAllOf(id);
  }

  /** On the instructor's chosen machine if it will do, as the lesson's own button would. */
  async runForAll(lesson: string, id: string): Promise<void> {
    const { library, machines, runner, runs, news } = this.lab;
    const block = blocksOf((await library.rendered(lesson)).lesson.blocks, 'run').find(
      (run) => run.id === id,
    );
    if (!block) throw new InputError('not-found', `The lesson "${lesson}" has no run called "${id}".`);
    const { target, params } = chooseMachine(
      { ...block, experiment: infoOf(anyExperiment(block.experiment)) },
      await machines.selected(INSTRUCTOR),
      library.machines.get(block.fallback),
    );
    const request = {
      experiment: block.experiment,
      changes: block.changes,
      params,
      allowIommuPeers: this.lab.allowIommuPeers,
    };
    const plan = await runner.plan(request, machines.find(INSTRUCTOR, target.id));
    runs.startForAll([INSTRUCTOR, ...this.roster.students.map((student) => student.id)], plan, {
      lesson,
      id,
    });
    news.tell({ type: 'work', lesson });
  }

  private async apply({ paused, recording, plan, gpus }: Partial<ClassSettings>): Promise<void> {
    const { library, machines, runner, runs } = this.lab;
    if (plan && !library.plans.has(plan)) throw unknownName('plan', plan, library.plans.keys());
    if (recording !== undefined) {
      const file = this.rehearsalFile;
      if (existsSync(file)) this.rehearsal = parseMachineFile('rehearsal', readText(file), file);
      if (recording && !this.rehearsal)
        throw new InputError('locked', 'There is no recording to switch to. Run "lanelab rehearse" first.');
      machines.inPlaceOfGpus = recording ? this.rehearsal : undefined;
    }
    if (paused !== undefined) runs.hardware.paused = paused;
    if (gpus === undefined && !recording) return;

    // Runs that were planned for the GPUs as they were would name the wrong ones, or wait for one that has failed.
    await Promise.all(
      runs.hardware.waiting
        .toReversed()
        .concat([...runs.hardware.running])
        .map((job) => runs.stop(job)),
    );
    if (gpus === undefined) return;
    const { hardware } = runner;
    if (!(hardware instanceof LocalHardware))
      throw new InputError('bad-request', 'On a cluster, Slurm chooses the GPUs.');
    await hardware.useOnly(gpus ?? hardware.gpus.map((_, place) => place));
  }
}
