// The connection on which the server tells the page of changes, and by which the page knows that the server is there.
import type { News } from '../../labs/api/member';
import { InputError } from '../../labs/basics/errors';
import { lab } from './lab';
import { Study } from './study';
import { tracked } from './tracked';

const RETRY_MS = 3000;

/** Nobody is waiting for these requests, and after a failure the next reconnection tries again. */
function inBackground(...requests: Promise<void>[]): void {
  Promise.all(requests).catch((error: unknown) => {
    if (error instanceof InputError && error.code === 'not-joined') location.assign('/');
  });
}

/** Brings the lesson on screen up to date; given an id, only if it is that one. */
async function refreshLesson(id?: string): Promise<void> {
  const study = Study.current;
  if (!study || !decodeURI(location.pathname).includes(study.lesson.id)) return;
  if (id === undefined || id === study.lesson.id) await study.refresh();
}

class NewsConnection {
  @tracked down = false;
  /** What is wrong with the content folder, since its last save. */
  @tracked problems: string[] = [];
  private source?: EventSource;
  private hasBeenOpen = false;

  /** A browser has six connections to a server, so tabs that are out of sight give theirs up. */
  open(): void {
    document.onvisibilitychange = () => this.open();
    this.source?.close();
    if (document.hidden) return;
    const source = new EventSource('/api/news');
    source.onopen = () => this.onOpen();
    source.onerror = () => this.onError(source);
    source.onmessage = ({ data }: MessageEvent<string>) => this.onNews(JSON.parse(data) as News);
    this.source = source;
  }

  private onOpen(): void {
    if (this.hasBeenOpen) inBackground(lab.load(), refreshLesson());
    this.hasBeenOpen = true;
    this.down = false;
  }

  private onError(source: EventSource): void {
    this.down = true;
    // EventSource retries by itself only when there was no answer. A proxy's error page, or a refusal, ends it.
    if (source.readyState !== EventSource.CLOSED) return;
    inBackground(lab.refreshCourse());
    setTimeout(() => {
      if (this.source === source) this.open();
    }, RETRY_MS);
  }

  private onNews(news: News): void {
    if (news.type === 'removed') location.assign('/');
    if (news.type === 'machines') inBackground(lab.refreshMachines());
    if (news.type === 'work') inBackground(refreshLesson(news.lesson));
    if (news.type === 'content-problems') this.problems = news.problems;
    if (news.type === 'course' || news.type === 'assignments') inBackground(lab.load(), refreshLesson());
    if (news.type === 'course') this.problems = [];
  }
}

export const newsConnection = new NewsConnection();
