import { formatQuantity } from '../../labs/basics/units';
import type { Html } from '../../labs/lesson/lesson';
import type { Attempt, Response } from '../../labs/lesson/work';
import type { Choices, MarkingContext, Proof, QuestionContext, QuestionKind, SimulateProgram } from './kind';

/** A compiled question on the server. It holds the key, which only its own kind can read. */
export class Question {
  constructor(
    private readonly kind: QuestionKind,
    private readonly key: unknown,
    readonly hints: Html[],
    /** Whether it was written with a :::variants part. */
    readonly hasVariants = false,
  ) {}

  get keepsDraft(): boolean {
    return this.kind.keepsDraft ?? false;
  }

  get starter(): string | undefined {
    return this.kind.starter?.(this.key);
  }

  get choices(): Choices | undefined {
    return this.kind.choices?.(this.key);
  }

  get hasRightMistake(): boolean {
    return this.kind.hasRightMistake?.(this.key) ?? false;
  }

  /** Whether the right answer to one of these two variants of a question would pass for the other's. */
  sharesAnswerWith(other: Question): boolean {
    const { kind, key } = this;
    return Boolean(kind.sharesAnswer?.(key, other.key) || kind.sharesAnswer?.(other.key, key));
  }

  async mark(response: Response, context: MarkingContext): Promise<Attempt> {
    return this.withTexts(await this.kind.mark(this.key, response, context));
  }

  reveal(context: QuestionContext): Attempt {
    return this.withTexts({ verdict: 'shown', ...this.kind.reveal(this.key, context) });
  }

  async prove(simulateProgram: SimulateProgram): Promise<Proof> {
    return (await this.kind.prove?.(this.key, simulateProgram)) ?? { problems: [], warnings: [] };
  }

  canBeTried(context: QuestionContext): boolean {
    return this.kind.canBeTried?.(this.key, context) ?? true;
  }

  publish(stored: Attempt): Attempt {
    return this.kind.publish?.(this.key, stored) ?? stored;
  }

  recover(old: Attempt): Attempt {
    return this.withTexts(this.kind.recover?.(this.key, old) ?? old);
  }

  isWrittenReply(reply: Html): boolean {
    return this.kind.isWrittenReply?.(this.key, reply) ?? false;
  }

  /** The words are stored with the attempt, so that no later edit of the lesson can change them. */
  private withTexts(attempt: Attempt): Attempt {
    const { response, solution } = attempt;
    return { responseText: this.textOf(response), solutionText: this.textOf(solution), ...attempt };
  }

  private textOf(answer: Attempt['solution']): string | undefined {
    if (answer === undefined) return undefined;
    if (typeof answer === 'object') return formatQuantity(answer);
    return this.kind.responseText?.(this.key, answer) ?? String(answer);
  }
}
