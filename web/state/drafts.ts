import { api, sendWhileLeaving } from './api';
import { connection } from './connection';
import { lab } from './lab';
import { readFromTab, writeToTab } from './tab-storage';

/**
 * A learner's unfinished answer to one question, on its way to the server. Until the server has the text, the tab keeps
 * it too, so that neither a reload nor a server that is down loses it.
 */
export class Draft {
  /** What the editor shows. */
  private latest?: string;
  private unsent?: string;
  /** While this is set, the server is given it in place of anything newer. */
  private held?: string;
  private lastSave: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly route: string,
    private readonly storageKey: string,
  ) {
    this.unsent = readFromTab(storageKey);
    window.addEventListener('pagehide', () => {
      if (this.unsent !== undefined) sendWhileLeaving('PUT', route, { text: this.unsent });
    });
  }

  /** Gives the text for an editor to start with: the server's, unless there is a newer one here. */
  open(onServer: string): string {
    this.latest = this.unsent ?? onServer;
    return this.latest;
  }

  /** Text that is newer than the server's. */
  get unsaved(): string | undefined {
    return this.unsent;
  }

  /** Takes the text at once. The next `save` sends it. */
  write(text: string): void {
    this.latest = text;
    this.setUnsent(text);
  }

  /** Saves go one after another, so that an older text cannot land last. */
  save(): Promise<void> {
    const save = this.lastSave.then(() => this.send());
    this.lastSave = save.catch(() => undefined);
    return save;
  }

  /** Runs `request` while the server holds exactly this text. What was written since is left for the next `save`. */
  async hold(text: string, request: () => Promise<void>): Promise<void> {
    this.held = text;
    try {
      await this.lastSave;
      if (this.latest !== text) this.setUnsent(this.latest);
      await this.save();
      await request();
    } finally {
      this.held = undefined;
    }
  }

  private async send(): Promise<void> {
    const text = this.held ?? this.unsent;
    if (text === undefined) return;
    await api('PUT', this.route, { text });
    if (this.unsent === text) this.setUnsent(undefined);
  }

  private setUnsent(text: string | undefined): void {
    this.unsent = text;
    writeToTab(this.storageKey, text);
  }
}

const drafts = new Map<string, Draft>();

/** Sends every draft that the server lacks. One that fails stays in the tab, and its editor says so. */
export async function saveDrafts(): Promise<void> {
  await Promise.allSettled([...drafts.values()].map((draft) => draft.save()));
}

connection.onBack(() => void saveDrafts());

export function draftOf(lesson: string, question: string): Draft {
  const route = `/lessons/${lesson}/${question}/draft`;
  // In a class, another student may join in the same tab.
  const key = `${route} ${lab.me?.nickname ?? ''}`;
  const draft = drafts.get(key) ?? new Draft(route, key);
  drafts.set(key, draft);
  return draft;
}
