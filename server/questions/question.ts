import type { Html } from '../../labs/lesson/lesson';
import type { Attempt, Response } from '../../labs/lesson/work';
import type { MarkingContext, QuestionKind } from './kind';

/** A compiled question on the server. It holds the key, which only its own kind can read. */
export class Question {
  constructor(
    private readonly kind: QuestionKind,
    private readonly key: unknown,
    readonly hints: Html[],
  ) {}

  get keepsDraft(): boolean {
    return this.kind.keepsDraft ?? false;
  }

  async mark(response: Response, context: MarkingContext): Promise<Attempt> {
    return this.kind.mark(this.key, response, context);
  }

  reveal(context: MarkingContext): Attempt {
    return { verdict: 'shown', ...this.kind.reveal(this.key, context) };
  }

  canBeTried(context: MarkingContext): boolean {
    return this.kind.canBeTried?.(this.key, context) ?? true;
  }

  responseText(response: Response): string {
    return this.kind.responseText?.(this.key, response) ?? String(response);
  }

  isWrittenReply(reply: Html): boolean {
    return this.kind.isWrittenReply?.(this.key, reply) ?? false;
  }
}
