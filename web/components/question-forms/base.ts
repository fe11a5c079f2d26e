import { nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { closingAttempt, isClosed } from '../../../labs/lesson/done';
import type { Form, FormOf } from '../../../labs/lesson/forms';
import type { QuestionBlock } from '../../../labs/lesson/lesson';
import type { Attempt, Response } from '../../../labs/lesson/work';
import type { Machine } from '../../../labs/machine/schema';
import { lab } from '../../state/lab';
import type { Study } from '../../state/study';
import { LabElement } from '../../ui/element';

/**
 * The input of one kind of question, inside a `question-card`. The file TYPE-form.ts defines the element TYPE-form,
 * and needs no other mention. Every form loads with the lesson's page, so a large component goes through `onDemand`.
 */
export abstract class QuestionForm<Type extends Form['type'] = Form['type']> extends LabElement {
  @property({ attribute: false }) block!: QuestionBlock;
  @property({ attribute: false }) study!: Study;
  /** What the learner has typed or picked since the page was opened. */
  @state() protected entered?: Response;

  /** The card's heading. */
  abstract readonly heading: string;
  /** The form has a button of its own, so the card shows no "Check". */
  readonly sendsOwnAnswer: boolean = false;

  /** What "Check" sends. */
  get response(): Response | undefined {
    return this.entered ?? this.lastSent;
  }

  /** What "Check" does. */
  async send(): Promise<void> {
    const { response } = this;
    if (response === undefined || response === '') throw new Error('Give an answer first.');
    await this.study.answer(this.block.id, response);
  }

  /** What stands beside the question's card where there is room, and otherwise below it. */
  beside(): unknown {
    return nothing;
  }

  /** Where this is false, the card offers the answer at once. */
  get canBeTried(): boolean {
    return true;
  }

  /** Whether the form holds an answer other than the one that was last sent. */
  get hasUnsentAnswer(): boolean {
    return this.entered !== undefined && this.entered !== this.lastSent;
  }

  /** The id that the card gives to the prompt, by which an input can be labelled. */
  get promptId(): string {
    return `${this.block.id}-prompt`;
  }

  protected get lastSent(): Response | undefined {
    return this.attempts.at(-1)?.response;
  }

  protected get form(): FormOf<Type> {
    return this.block.form as FormOf<Type>;
  }

  protected get attempts(): Attempt[] {
    return this.study.work.attempts[this.block.id] ?? [];
  }

  protected get isClosed(): boolean {
    return isClosed(this.study.work, this.block.id);
  }

  /**
   * The attempt that the question ended with, if it is over. In a paper that may be a wrong one, its solution may be
   * withheld, and a question that was skipped has none.
   */
  protected get closing(): Attempt | undefined {
    return this.isClosed ? (closingAttempt(this.attempts) ?? this.attempts.at(-1)) : undefined;
  }
}

/** The response of a form whose run or draft is marked instead. The server ignores it. */
export const LATEST = 'latest';

/** The machine that a question is about. */
export const machineNamed = (id: string): Machine => (lab.machine(id) ?? lab.selected).machine;
