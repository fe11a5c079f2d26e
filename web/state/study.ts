import { computed, signal } from '@lit-labs/signals';
import type { LessonPage, RunStatus } from '../../labs/api';
import type { Paper, Withheld } from '../../labs/api/assignments';
import { basisOfStep, basisOfText } from '../../labs/lesson/basis';
import type { Basis } from '../../labs/lesson/conditions';
import { isDone } from '../../labs/lesson/done';
import { isRequiredStep, isStep, type Block, type Lesson, type RunBlock } from '../../labs/lesson/lesson';
import type { StepRun } from '../../labs/lesson/step-run';
import type { LessonView } from '../../labs/lesson/view';
import { findRun, type Response, type Work } from '../../labs/lesson/work';
import type { Result } from '../../labs/result/result';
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
  @tracked paper?: Paper;
  @tracked stopsFor: LessonPage['stopsFor'];
  /** The runs under way, by the id of their step. */
  @tracked live: ReadonlyMap<string, LiveRun> = new Map();
  /** The id of the step whose run ended, or was turned back to, last. */
  @tracked lastUsedStep?: string;
  /** The earlier runs that the learner has turned back to, by step. */
  @tracked private picked: Record<string, string> = {};
  /** The work holds only each step's latest and current result. Others are fetched when they are wanted. */
  @tracked private fetched: ReadonlyMap<string, Result> = new Map();
  private readonly requested = new Set<string>();
  private refreshesSent = 0;
  private refreshShown = 0;

  /** For each block, in order. */
  private readonly bases = computed(() => {
    const { view } = this;
    return this.lesson.blocks.map((block) => {
      if (block.kind === 'predict' || block.kind === 'question') return basisOfStep(view, block);
      return block.kind === 'prose' || block.kind === 'when' ? basisOfText(view, block) : undefined;
    });
  });

  private constructor({ lesson, work, paper, stopsFor }: LessonPage) {
    this.lesson = lesson;
    this.work = work;
    this.paper = paper;
    this.stopsFor = stopsFor;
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

  /** By the server's clock, which also sends news when the time comes. */
  get isPastDue(): boolean {
    return this.paper !== undefined && Date.parse(this.paper.now) >= Date.parse(this.paper.due);
  }

  /** What is being kept from the student just now. */
  get withheld(): Withheld {
    return this.paper && !this.isPastDue ? this.paper.withhold : 'nothing';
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

  get view(): LessonView {
    const { lesson, work, picked } = this;
    return { lesson, work, picked, catalogue: lab, selected: lab.selected };
  }

  /** What the figures in the block at this index come from. */
  basisAt(index: number): Basis | undefined {
    return this.bases.get()[index];
  }

  basisOf(step: string): Basis | undefined {
    return this.basisAt(this.lesson.blocks.findIndex((block) => isStep(block) && block.id === step));
  }

  /** The run in a step's card. Unlike the one that the text keeps to, it may have gone wrong. */
  displayedRun(step: string): StepRun | undefined {
    const runs = this.work.runs[step];
    if (!runs) return undefined;
    const latest = runs.history.at(-1);
    return findRun(this.work, step, this.picked[step] ?? (latest?.good ? runs.current : latest?.id));
  }

  /** Undefined until it has been fetched. */
  resultOf(step: string, { id }: StepRun): Result | undefined {
    const runs = this.work.runs[step];
    if (id === runs?.current) return runs.sound;
    if (id === runs?.history.at(-1)?.id) return runs.latest;
    // A failure leaves the figures that are at hand, and the next look tries again.
    if (!this.requested.has(id)) this.fetchResult(id).catch(() => this.requested.delete(id));
    return this.fetched.get(id);
  }

  pick(step: string, run: string): void {
    this.picked = { ...this.picked, [step]: run };
    this.lastUsedStep = step;
  }

  guess(id: string, value: number | number[]): Promise<void> {
    return this.send('POST', `${id}/guess`, { value, seen: this.seenIn(id) });
  }

  async answer(id: string, response: Response): Promise<void> {
    const seen = this.seenIn(id);
    // A draft is marked as the server has it.
    await draftOf(this.lesson.id, id).save();
    await this.send('POST', `${id}/answer`, { response, seen });
  }

  takeHint(id: string): Promise<void> {
    return this.send('POST', `${id}/hint`);
  }

  reveal(id: string): Promise<void> {
    return this.send('POST', `${id}/reveal`, { seen: this.seenIn(id) });
  }

  handIn(id: string): Promise<void> {
    return this.send('POST', `${id}/hand-in`);
  }

  async restart(): Promise<void> {
    await this.send('DELETE', 'work');
    this.picked = {};
  }

  async run(
    { id, experiment }: RunBlock,
    { machine, changes, params }: Pick<RunRequest, 'machine' | 'changes' | 'params'>,
  ): Promise<Result> {
    const exercise = { lesson: this.lesson.id, id };
    const run = await startRun({ experiment, machine, changes, params, exercise });
    const result = await this.follow(id, run);
    this.picked = Object.fromEntries(Object.entries(this.picked).filter(([step]) => step !== id));
    return result;
  }

  async refresh(): Promise<void> {
    const request = ++this.refreshesSent;
    const { lesson, work, paper, stopsFor } = await api<LessonPage>('GET', `/lessons/${this.lesson.id}`);
    // Replies can overtake each other.
    if (request < this.refreshShown) return;
    this.refreshShown = request;
    this.lesson = lesson;
    this.work = work;
    this.paper = paper;
    this.stopsFor = stopsFor;
    this.followActiveRuns();
  }

  /** The server is told which figures were on show, since another tab or a run for the class may be ahead of this page. */
  private seenIn(step: string) {
    const runs = Object.entries(this.basisOf(step)?.runs ?? {}).map(([name, { id }]) => [name, id] as const);
    return { machine: lab.selected.id, runs: Object.fromEntries(runs) };
  }

  private async fetchResult(id: string): Promise<void> {
    this.requested.add(id);
    const { result } = await api<RunStatus>('GET', `/runs/${id}`);
    if (result) this.fetched = new Map(this.fetched).set(id, result);
  }

  private async send(method: string, path: string, body?: unknown): Promise<void> {
    const work = await api<Work>(method, `/lessons/${this.lesson.id}/${path}`, body);
    // A paper is sent only as far as its first open question. Its work waits for the rest, or a card would show buttons
    // while it was still busy with this request.
    if (this.paper) return this.refresh();
    this.work = work;
    this.followActiveRuns();
  }

  private async follow(id: string, run: LiveRun): Promise<Result> {
    this.live = new Map(this.live).set(id, run);
    try {
      const result = await run.result;
      await this.refresh();
      this.lastUsedStep = id;
      return result;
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
