// The connection on which the server tells the page of changes.
import type { News } from '../../labs/api/member';
import { onRefusal } from './api';
import { connection } from './connection';
import { lab } from './lab';
import { membership } from './membership';
import { Study } from './study';
import { tracked } from './tracked';

/** Nobody is waiting for these requests, and after a refusal the next news or reconnection tries again. */
function inBackground(...requests: Promise<void>[]): void {
  void Promise.allSettled(requests);
}

/** Brings the lesson on screen up to date; given an id, only if it is that one. */
async function refreshLesson(id?: string): Promise<void> {
  const study = Study.current;
  if (!study || !decodeURI(location.pathname).includes(study.lesson.id)) return;
  if (id === undefined || id === study.lesson.id) await study.refresh();
}

const catchUp = () => inBackground(membership.load(), refreshLesson());

class NewsConnection {
  /** What is wrong with the content folder, under a headline. */
  @tracked problems: string[] = [];
  private source?: EventSource;
  private isStarted = false;
  private mayHaveMissedNews = false;

  start(): void {
    if (this.isStarted) return;
    this.isStarted = true;
    document.addEventListener('visibilitychange', () => this.open());
    // A connection that was lost with the network, and not closed, gives no error.
    window.addEventListener('online', () => this.open());
    connection.onBack(() => this.open());
    onRefusal(({ code }) => {
      // The step may have been done on another device.
      if (code === 'locked') inBackground(refreshLesson());
    });
    this.open();
  }

  /** A browser has six connections to a server, so tabs that are out of sight give theirs up. */
  private open(): void {
    if (this.source || document.hidden) this.mayHaveMissedNews = true;
    this.source?.close();
    this.source = undefined;
    if (document.hidden) return;
    const source = new EventSource('/api/news');
    source.onopen = () => this.onOpen();
    source.onerror = () => void this.reopen(source);
    source.onmessage = ({ data }: MessageEvent<string>) => this.onNews(JSON.parse(data) as News);
    this.source = source;
  }

  private onOpen(): void {
    // The server tells each new connection of those that still stand.
    this.problems = [];
    if (this.mayHaveMissedNews) catchUp();
    // On a slow network, the lesson may have come before even the first connection.
    else inBackground(refreshLesson());
  }

  /** EventSource would retry by itself only when there was no answer, and not after a proxy's error page. */
  private async reopen(source: EventSource): Promise<void> {
    // It does not say why it was refused. If this browser is no longer in the class, another request finds that out.
    if (source.readyState === EventSource.CLOSED) inBackground(membership.load());
    source.close();
    await connection.beforeRetry();
    if (this.source === source) this.open();
  }

  private onNews(news: News): void {
    if (news.type === 'removed') inBackground(membership.load());
    if (news.type === 'machines') inBackground(lab.refreshMachines());
    if (news.type === 'work') inBackground(refreshLesson(news.lesson));
    if (news.type === 'content-problems') this.problems = news.problems;
    if (news.type === 'course' || news.type === 'assignments') catchUp();
    if (news.type === 'course') this.problems = [];
  }
}

export const newsConnection = new NewsConnection();
