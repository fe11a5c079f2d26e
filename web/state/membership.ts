// Signing in and out of a class. A browser has one cookie, so all its tabs belong to one person at a time.
import type { Me } from '../../labs/api/member';
import { api, isRefusal, onRefusal, postUntilAnswered, Refusal, stopRequests } from './api';
import { saveDrafts } from './drafts';
import { lab } from './lab';
import { clearTab, readFromTab, writeToTab } from './tab-storage';
import { tracked } from './tracked';

const NOBODY = '';
const OWNER_KEY = 'owner';

/** Two students may have one name. A third of the personal code tells them apart, and lets nobody in. */
const identityOf = ({ role, nickname, personalCode }: Me) =>
  [role, nickname, personalCode?.slice(0, 4)].join(' ');

class Membership {
  /** Why the page for joining is on show, if there is more to say than that nobody has joined. */
  @tracked turnedAway?: { refusal: Refusal; byLink: boolean };
  /** The page is about to load afresh for someone else, and must show nothing more. */
  @tracked leaving = false;
  /** Whose work this page holds. */
  private identity = NOBODY;
  private readonly otherTabs = new BroadcastChannel('lanelab-member');

  constructor() {
    this.otherTabs.onmessage = ({ data: identity }: MessageEvent<string>) => {
      if (identity === this.identity) return;
      if (this.identity !== NOBODY) clearTab();
      this.reload();
    };
    onRefusal(({ code }) => {
      // The tab keeps its drafts until someone else comes, since the server may only have been given the wrong data.
      if (code === 'not-joined' && this.identity !== NOBODY) this.reload();
    });
  }

  /** Loads what every page needs, after signing in with a link's code if there is one. Gives whether it may be shown. */
  async enter(code?: string): Promise<boolean> {
    this.turnedAway = undefined;
    if (code) await this.signInByLink(code);
    if (code || this.identity === NOBODY) await this.load();
    return this.identity !== NOBODY && !this.turnedAway;
  }

  /** Fetches the course and the machines again, and finds out whose they are by now. */
  async load(): Promise<void> {
    try {
      await lab.load();
    } catch (error) {
      if (!isRefusal(error, 'not-joined')) throw error;
      // Signing out clears the tab, so one that still has an owner was signed out by the server.
      if (error.removed || readFromTab(OWNER_KEY)) this.turnedAway ??= { refusal: error, byLink: false };
      return;
    }
    if (lab.me) this.become(identityOf(lab.me));
  }

  /** Takes any code. The class's needs a nickname. */
  async join(code: string, nickname?: string): Promise<void> {
    await saveDrafts();
    await api('POST', '/join', { code, nickname });
  }

  async signOut(): Promise<void> {
    await saveDrafts();
    await api('DELETE', '/me');
    this.otherTabs.postMessage(NOBODY);
    clearTab();
    history.replaceState(null, '', '/');
    this.reload();
  }

  /** Only a new page is sure to hold nothing of the last person's. */
  reload(): void {
    stopRequests();
    this.leaving = true;
    // The entry's state names the last person's place on the page.
    history.replaceState(null, '');
    location.reload();
  }

  private async signInByLink(code: string): Promise<void> {
    await saveDrafts();
    try {
      await postUntilAnswered('/join', { code });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A lab that is not a class has nobody to sign in.
      if (error.code !== 'not-found') this.turnedAway = { refusal: error, byLink: true };
    }
  }

  private become(identity: string): void {
    if (identity === this.identity) return;
    this.otherTabs.postMessage(identity);
    if (this.identity !== NOBODY) return this.reload();
    this.identity = identity;
    const owner = readFromTab(OWNER_KEY);
    if (owner !== undefined && owner !== identity) clearTab();
    writeToTab(OWNER_KEY, identity);
  }
}

export const membership = new Membership();
