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
import { startRun } from './browser-run';
import { changed } from './changes';
import { lab } from './lab';
import { LiveRun, type Underway } from './live-run';
import { newsConnection } from './news';

/** One learner's way through one lesson. The server's copy of the work is the true one. */
export class Study {
  /** The lesson on screen, for the values that stand in its prose. */
  static current?: Study;

  readonly live = new Map<string, Underway>();
  private lastRun?: string;
  private saving: Promise<unknown> = Promise.resolve();

  private constructor(
    public lesson: Lesson,
    public work: Work,
  ) {}

  static async open(id: string, signal: AbortSignal): Promise<Study> {
    const { lesson, work } = await api<LessonPage>('GET', `/lessons/${id}`, undefined, signal);
    const study = (Study.current = new Study(lesson, work));
    study.adopt(work);
    newsConnection.refreshLesson = (wanted = id) =>
      wanted === id && location.pathname.includes(id) ? study.refresh() : undefined;
    return study;
  }

  get stepsLeft(): number {
    return this.lesson.blocks.filter(isRequiredStep).filter((action) => !isDone(action, this.work)).length;
  }

  /** Everything up to the first step that is not done. What follows it depends on how that step comes out. */
  get visibleBlocks(): Block[] {
    const { blocks } = this.lesson;
    const next = blocks.findIndex((block) => isRequiredStep(block) && !isDone(block, this.work));
    return next < 0 ? blocks : blocks.slice(0, next + 1);
  }

  /** The run that the map shows. */
  get latestResult(): Result | undefined {
    const ids = this.lastRun ? [this.lastRun] : blocksOf(this.lesson.blocks, 'run').map(({ id }) => id);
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
    return (lookUp(test.fact, this.work, lab.selected.machine) !== undefined) === test.known;
  }

  guess(id: string, value: number | number[]): Promise<void> {
    return this.send('POST', `${id}/guess`, { value });
  }

  async answer(id: string, response: Response): Promise<void> {
    // A draft is marked as the server has it.
    await this.saving;
    return this.send('POST', `${id}/answer`, { response });
  }

  ask(id: string, what: 'hint' | 'reveal'): Promise<void> {
    return this.send('POST', `${id}/${what}`);
  }

  /** Saves go one after another, so that an older draft cannot land last. */
  saveDraft(id: string, text: string): Promise<unknown> {
    this.work.drafts[id] = text;
    const save = () => api('PUT', `/lessons/${this.lesson.id}/${id}/draft`, { text });
    return (this.saving = this.saving.then(save, save));
  }

  restart(): Promise<void> {
    return this.send('DELETE', 'work');
  }

  async run(
    { id, experiment }: RunBlock,
    { machine, changes, params }: Pick<RunRequest, 'machine' | 'changes' | 'params'>,
  ): Promise<void> {
    await this.follow(
      id,
      await startRun({ experiment, machine, changes, params, exercise: { lesson: this.lesson.id, id } }),
    );
  }

  private async follow(id: string, run: Underway): Promise<void> {
    this.live.set(id, run);
    changed();
    try {
      await run.result;
      await this.refresh();
      this.lastRun = id;
    } finally {
      if (this.live.get(id) === run) this.live.delete(id);
      changed();
    }
  }

  private async send(method: string, path: string, body?: unknown): Promise<void> {
    this.adopt(await api<Work>(method, `/lessons/${this.lesson.id}/${path}`, body));
  }

  private async refresh(): Promise<void> {
    const { lesson, work } = await api<LessonPage>('GET', `/lessons/${this.lesson.id}`);
    this.lesson = lesson;
    this.adopt(work);
  }

  /** Also follows runs that were started elsewhere: by an earlier page, or for the whole class. */
  private adopt(work: Work): void {
    this.work = work;
    for (const [id, { active }] of Object.entries(work.runs)) {
      // Nobody is waiting on such a run, so a failure only ends its progress line.
      if (active && !this.live.has(id)) this.follow(id, new LiveRun(active)).catch(() => undefined);
    }
    changed();
  }
}
