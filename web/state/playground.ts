// The playground: the learner's draft, and the runs of it that are on show.
import { z } from 'zod';
import type { RunStatus } from '../../labs/api';
import type { Result } from '../../labs/result/result';
import type { ProgramBody } from '../../labs/run/program-request';
import { api } from './api';
import { lab } from './lab';
import { ServerRun } from './server-run';
import { readFromBrowser, readFromTab, writeToBrowser, writeToTab } from './tab-storage';
import { tracked } from './tracked';

const draftSchema = z.object({
  version: z.literal(1),
  file: z.string(),
  text: z.string(),
  /** The text as it was last opened or saved. Anything else would be lost if it were replaced. */
  safeText: z.string(),
  args: z.string(),
  /** 0 for whole GPUs. */
  slices: z.int(),
  changes: z.array(z.string()),
  /** The second machine, if there is one. */
  other: z.object({ machine: z.string(), changes: z.array(z.string()) }).optional(),
});

export type ProgramDraft = z.output<typeof draftSchema>;

/** In a class, another student may use the same browser. */
const keyOf = (what: string) => `playground-${what} ${lab.me?.nickname ?? ''}`;

function storedDraft(): ProgramDraft | undefined {
  // Each tab keeps its own, and a new tab starts from the latest of any.
  const stored = readFromTab(keyOf('draft')) ?? readFromBrowser(keyOf('draft'));
  return draftSchema.safeParse(JSON.parse(stored ?? 'null')).data;
}

export class Playground {
  @tracked draft: ProgramDraft;
  /** False while the browser refuses to keep the draft. */
  @tracked isKept = true;
  /** One for each machine. The second comes when the first is over, since a class gives a learner one run at a time. */
  @tracked results: Result[] = [];
  @tracked live?: ServerRun;
  @tracked expected = 0;
  @tracked busy = false;
  private cancelled = false;

  constructor({ file, text }: Pick<ProgramDraft, 'file' | 'text'>) {
    this.draft = storedDraft() ?? {
      version: 1,
      file,
      text,
      safeText: text,
      args: '',
      slices: 0,
      changes: [],
    };
  }

  get hasUnsavedWork(): boolean {
    const { text, safeText } = this.draft;
    return text !== safeText && text.trim() !== '';
  }

  edit(changes: Partial<ProgramDraft>): void {
    this.draft = { ...this.draft, ...changes };
    const text = JSON.stringify(this.draft);
    const keptInTab = writeToTab(keyOf('draft'), text);
    this.isKept = writeToBrowser(keyOf('draft'), text) || keptInTab;
  }

  run(requests: ProgramBody[]): Promise<void> {
    return this.follow(requests.map((request) => () => ServerRun.start(request)));
  }

  /** Brings back the runs that were on show before a reload, whether or not they had finished. */
  async resume(): Promise<void> {
    const ids = readFromTab(keyOf('runs'))?.split(' ').filter(Boolean) ?? [];
    if (this.busy || this.results.length > 0) return;
    // The server may have been started again with other data.
    await this.follow(ids.map((id) => () => Promise.resolve(new ServerRun(id)))).catch(() => this.clear());
  }

  async fetchResult(id: string): Promise<Result | undefined> {
    return (await api<RunStatus>('GET', `/runs/${encodeURIComponent(id)}`)).result;
  }

  show(id: string, result: Result): void {
    this.results = [result];
    this.expected = 1;
    writeToTab(keyOf('runs'), id);
  }

  clear(): void {
    this.results = [];
    this.expected = 0;
    writeToTab(keyOf('runs'), undefined);
  }

  async cancel(): Promise<void> {
    this.cancelled = true;
    await this.live?.cancel();
  }

  private async follow(starts: (() => Promise<ServerRun>)[]): Promise<void> {
    const ids: string[] = [];
    this.busy = true;
    this.cancelled = false;
    try {
      for (const start of starts) {
        const live = await start();
        // What was on show stays until the server has accepted something new.
        if (ids.length === 0) this.results = [];
        ids.push(live.id);
        writeToTab(keyOf('runs'), ids.join(' '));
        this.expected = starts.length;
        this.live = live;
        if (this.cancelled) await live.cancel();
        const result = await live.result;
        this.results = [...this.results, result];
        this.live = undefined;
        // What did not compile for one machine does not for another.
        if (this.cancelled || (result.status === 'failed' && !result.program?.compiled)) break;
      }
    } finally {
      this.live = undefined;
      this.busy = false;
      this.expected = this.results.length;
    }
  }
}
