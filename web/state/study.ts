import { signal } from '@lit-labs/signals';
import type { LessonPage } from '../../labs/api';
import { isDone } from '../../labs/lesson/done';
import {
  blocksOf,
  isRequiredStep,
  type Block,
  type Lesson,
  type RunBlock,
  type WhenBlock,
} from '../../labs/lesson/lesson';
import { lastGoodResult, lookUp, type Response, type Work } from '../../labs/lesson/work';
import { outcomeOf, type Result } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import { api } from './api';
import { draftOf } from './drafts';
import { lab } from './lab';
import type { LiveRun } from './live-run';
import { ServerRun } from './server-run';
import { startRun } from './start-run';
import { tracked } from './tracked';

const lastOpened = signal<Study | undefined>(undefined);

/** One learner's progress through one lesson. The server's copy of the work is the true one. */
export class Study {
  @tracked lesson: Lesson;
  @tracked work: Work;
  /** The runs under way, by the id of their step. */
  @tracked live: ReadonlyMap<string, LiveRun> = new Map();
  /** The id of the step whose run ended last. */
  @tracked private lastRunId?: string;

  private constructor({ lesson, work }: LessonPage) {
    this.lesson = lesson;
    this.work = work;
    this.followActiveRuns();
  }

  /** The lesson that was opened last, for the values that stand in its prose. */
  static get current(): Study | undefined {
    return lastOpened.get();
  }

  static async open(id: string, abort: AbortSignal): Promise<Study> {
    const study = new Study(await api<LessonPage>('GET', `/lessons/${id}`, undefined, abort));
    lastOpened.set(study);
    return study;
  }

  get stepsLeft(): number {
    return this.lesson.blocks.filter(isRequiredStep).filter((step) => !isDone(step, this.work)).length;
  }

  /** Everything up to the first step that is not done. What follows it depends on how that step comes out. */
  get visibleBlocks(): Block[] {
    const { blocks } = this.lesson;
    const next = blocks.findIndex((block) => isRequiredStep(block) && !isDone(block, this.work));
    return next < 0 ? blocks : blocks.slice(0, next + 1);
  }

  /** The run that the map shows. */
  get latestResult(): Result | undefined {
    const ids = this.lastRunId ? [this.lastRunId] : blocksOf(this.lesson.blocks, 'run').map(({ id }) => id);
    return ids.map((id) => this.work.runs[id]?.latest).findLast((result) => result && !result.adapter);
  }

  applies({ test }: WhenBlock): boolean {
    if ('run' in test) {
      const result = lastGoodResult(this.work, test.run);
      if (!result) return false;
      return 'change' in test
        ? Boolean(result.changes?.includes(test.change))
        : test.outcomes.includes(outcomeOf(result));
    }
    const known = lookUp(test.fact, this.work, lab.selected.machine) !== undefined;
    return known === test.known;
  }

  guess(id: string, value: number | number[]): Promise<void> {
    return this.send('POST', `${id}/guess`, { value });
  }

  async answer(id: string, response: Response): Promise<void> {
    // A draft is marked as the server has it.
    await draftOf(this.lesson.id, id).save();
    return this.send('POST', `${id}/answer`, { response });
  }

  ask(id: string, what: 'hint' | 'reveal'): Promise<void> {
    return this.send('POST', `${id}/${what}`);
  }

  restart(): Promise<void> {
    return this.send('DELETE', 'work');
  }

  async run(
    { id, experiment }: RunBlock,
    { machine, changes, params }: Pick<RunRequest, 'machine' | 'changes' | 'params'>,
  ): Promise<void> {
    const exercise = { lesson: this.lesson.id, id };
    const run = await startRun({ experiment, machine, changes, params, exercise });
    await this.follow(id, run);
  }

  async refresh(): Promise<void> {
    const { lesson, work } = await api<LessonPage>('GET', `/lessons/${this.lesson.id}`);
    this.lesson = lesson;
    this.work = work;
    this.followActiveRuns();
  }

  private async send(method: string, path: string, body?: unknown): Promise<void> {
    this.work = await api<Work>(method, `/lessons/${this.lesson.id}/${path}`, body);
    this.followActiveRuns();
  }

  private async follow(id: string, run: LiveRun): Promise<void> {
    this.live = new Map(this.live).set(id, run);
    try {
      await run.result;
      await this.refresh();
      this.lastRunId = id;
    } finally {
      this.live = new Map([...this.live].filter(([, other]) => other !== run));
    }
  }

  /** Follows runs that were started elsewhere: by an earlier page, or for the whole class. */
  private followActiveRuns(): void {
    for (const [id, { active }] of Object.entries(this.work.runs)) {
      // Nobody is waiting on such a run, so a failure only ends its progress line.
      if (active && !this.live.has(id)) this.follow(id, new ServerRun(active)).catch(() => undefined);
    }
  }
}
