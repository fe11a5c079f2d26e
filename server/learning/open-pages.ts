import type { News } from '../../labs/api/member';
import { INSTRUCTOR, isStudent, SOLO } from '../basics/learners';

/** A learner may have several tabs open, but not without end. */
const MAX_PAGES = 8;

interface Page {
  tell(news: News): void;
  close(): void;
}

/** The pages that are open and listening for news, by learner. */
export class OpenPages {
  private readonly pages = new Map<string, Page[]>();
  private contentProblems: string[] = [];

  /** Closes the learner's oldest page if they have too many. Gives a function that unsubscribes. */
  subscribe(learner: string, page: Page): () => void {
    const own = [...this.pagesOf(learner), page];
    this.pages.set(learner, own);
    if (own.length > MAX_PAGES) own.shift()?.close();
    this.remindOfProblems(learner, page);
    return () => {
      const others = this.pagesOf(learner).filter((other) => other !== page);
      this.pages.set(learner, others);
    };
  }

  isOnline(learner: string): boolean {
    return this.countOf(learner) > 0;
  }

  countOf(learner: string): number {
    return this.pagesOf(learner).length;
  }

  /** Without `learners`, it tells everyone. */
  tell(news: News, learners: Iterable<string> = this.pages.keys()): void {
    for (const learner of learners) {
      for (const page of this.pagesOf(learner)) {
        page.tell(news);
        // A page forgets the problems when it hears of a new course.
        if (news.type === 'course') this.remindOfProblems(learner, page);
      }
    }
  }

  /** The problems stand until the next call, so that a page which opens later hears of them too. */
  tellOfContent(problems: string[], courseChanged: boolean): void {
    const hadProblems = this.contentProblems.length > 0;
    this.contentProblems = [];
    if (courseChanged) this.tell({ type: 'course' });
    this.contentProblems = problems;
    if (hadProblems || problems.length > 0)
      this.tell({ type: 'content-problems', problems }, [SOLO, INSTRUCTOR]);
  }

  /** For a student who has been removed from the class. */
  closeAllOf(learner: string): void {
    this.tell({ type: 'removed' }, [learner]);
    for (const page of this.pagesOf(learner)) page.close();
  }

  private remindOfProblems(learner: string, page: Page): void {
    const problems = this.contentProblems;
    if (problems.length > 0 && !isStudent(learner)) page.tell({ type: 'content-problems', problems });
  }

  private pagesOf(learner: string): Page[] {
    return this.pages.get(learner) ?? [];
  }
}
