import type { News } from '../../labs/api/class';

/** A student may have several tabs open, but not without end. */
const MOST_PAGES = 8;

interface Page {
  tell(news: News): void;
  close(): void;
}

/** The pages that are open, by learner. */
export class OpenPages {
  private readonly pages = new Map<string, Page[]>();

  subscribe(learner: string, page: Page): () => void {
    const own = [...(this.pages.get(learner) ?? []), page];
    this.pages.set(learner, own);
    if (own.length > MOST_PAGES) own.shift()?.close();
    return () => this.pages.set(learner, this.pages.get(learner)?.filter((other) => other !== page) ?? []);
  }

  isOnline(learner: string): boolean {
    return Boolean(this.pages.get(learner)?.length);
  }

  tell(news: News, learners: Iterable<string> = this.pages.keys()): void {
    for (const learner of learners) this.pages.get(learner)?.forEach((page) => page.tell(news));
  }

  dismiss(learner: string): void {
    this.tell({ type: 'removed' }, [learner]);
    this.pages.get(learner)?.forEach((page) => page.close());
  }
}
