// The line on which the server tells the page of changes, and by which the page knows that the server is there.
import type { News } from '../../labs/api/class';
import { InputError } from '../../labs/basics/errors';
import { changed } from './changes';
import { lab } from './lab';

const RETRY_MS = 3000;

class NewsConnection {
  down = false;
  /** What is wrong with the content folder, since its last save. */
  problems: string[] = [];
  /** Brings the lesson on screen up to date; given an id, only if it is that one. */
  refreshLesson?: (id?: string) => Promise<unknown> | undefined;
  private source?: EventSource;
  private opened = false;

  /** A browser has six connections to a server, so tabs that are out of sight give theirs up. */
  open(): void {
    document.onvisibilitychange = () => this.open();
    this.source?.close();
    if (document.hidden) return;
    const source = (this.source = new EventSource('/api/news'));
    source.onopen = () => {
      if (this.opened) this.catchUp(lab.load(), this.refreshLesson?.());
      this.opened = true;
      this.down = false;
      changed();
    };
    source.onerror = () => {
      this.down = true;
      changed();
      // It retries by itself only when there was no answer. A proxy's error page, or a refusal, ends it.
      if (source.readyState !== EventSource.CLOSED) return;
      this.catchUp(lab.refreshCourse());
      setTimeout(() => this.source === source && this.open(), RETRY_MS);
    };
    source.onmessage = ({ data }: MessageEvent<string>) => this.hear(JSON.parse(data) as News);
  }

  private hear(news: News): void {
    if (news.type === 'removed') location.assign('/');
    if (news.type === 'machines') this.catchUp(lab.refreshMachines());
    if (news.type === 'work') this.catchUp(this.refreshLesson?.(news.lesson));
    if (news.type === 'course') this.catchUp(lab.load(), this.refreshLesson?.());
    if (news.type === 'course' || news.type === 'content-problems')
      this.problems = 'problems' in news ? news.problems : [];
    changed();
  }

  /** Nobody is waiting for these, and the next reconnection tries again. */
  private catchUp(...requests: unknown[]): void {
    Promise.all(requests).catch(
      (error: unknown) => error instanceof InputError && error.code === 'not-joined' && location.assign('/'),
    );
  }
}

export const newsConnection = new NewsConnection();
