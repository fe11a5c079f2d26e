import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { isClosed } from '../../../labs/lesson/done';
import type { Html, QuestionBlock } from '../../../labs/lesson/lesson';
import { missingRuns } from '../../../labs/lesson/missing-runs';
import { askedOf, isEditedSince, type Attempt, type Standing } from '../../../labs/lesson/work';
import { lab } from '../../state/lab';
import type { Study } from '../../state/study';
import { LabElement } from '../../ui/element';
import { onSubmit } from '../../ui/events';
import { prose } from '../../ui/markup';
import { problemNotice } from '../../ui/problem-notice';
import { sendLabel } from '../assignments/send-label';
import { originsNote, recoveredNote, unfoundedNotice } from '../basis-notes/basis-notes';
import type { QuestionForm } from '../question-forms/base';
import { createFormElement, formTagOf } from './forms';
import { handInQuestion, markView, standingLine, standingNote } from './standing';
import { VERDICTS } from './verdicts';
import './question-card.css';

const replyView = ({ verdict, responseText, finding, reply }: Attempt, note?: string) =>
  html`<div class="notice reply ${verdict}" tabindex="-1">
    <p class="eyebrow">${VERDICTS[verdict]}</p>
    ${
      finding
        ? html`<p class="small">${responseText}</p>
            <p class="finding">${finding}</p>`
        : nothing
    }
    ${reply ? prose(reply) : nothing} ${note ? html`<p>${note}</p>` : nothing}
  </div>`;

const hintView = (hint: Html, index: number) =>
  html`<div class="notice" tabindex="-1">
    <p class="eyebrow">Hint ${index + 1}</p>
    ${prose(hint)}
  </div>`;

const quietButton = (label: string, onClick: () => unknown) =>
  html`<button type="button" class="button quiet" @click=${onClick}>${label}</button>`;

/** What every kind of question has: its prompt, hints, reply and buttons. The input is the kind's own form. */
@customElement('question-card')
export class QuestionCard extends LabElement {
  @property({ attribute: false }) block!: QuestionBlock;
  @property({ attribute: false }) study!: Study;
  private formElement!: QuestionForm;

  private get attempts(): Attempt[] {
    return this.study.work.attempts[this.block.id] ?? [];
  }

  private get hints(): Html[] {
    return this.study.work.hints[this.block.id] ?? [];
  }

  /** Only a question of a paper has one. */
  private get standing(): Standing | undefined {
    return this.study.work.standings?.[this.block.id];
  }

  private get hasMoreHints(): boolean {
    return this.hints.length < this.block.hintCount;
  }

  private get offersAnswer(): boolean {
    if (this.standing) return this.standing.mayReveal;
    // A try that could not be marked counts too, or the learner might have no way on.
    const hasTried = this.attempts.length > 0 || Boolean(this.problem);
    const tookEveryHint = this.block.hintCount > 0 && !this.hasMoreHints;
    return hasTried || (tookEveryHint && !lab.isStudent) || !this.formElement.canBeTried;
  }

  protected override willUpdate(): void {
    const { block, study } = this;
    // When an author edits the lesson, a card can be handed another question, or one of another kind.
    if (
      !this.hasUpdated ||
      this.formElement.block.id !== block.id ||
      this.formElement.localName !== formTagOf(block.form)
    )
      this.formElement = createFormElement(block.form);
    this.formElement.block = block;
    this.formElement.study = study;
  }

  private check(): Promise<void> {
    return this.act(() => this.formElement.send(), '.reply');
  }

  private takeHint(): Promise<void> {
    return this.act(() => this.study.takeHint(this.block.id), '.hints > :last-child');
  }

  private async reveal(): Promise<void> {
    const costsPoints = this.standing?.closed === false && !this.study.isPastDue;
    if (costsPoints && !confirm('Showing the answer ends this question with no points. Show it?')) return;
    await this.act(() => this.study.reveal(this.block.id), '.reply');
  }

  private async handIn(): Promise<void> {
    if (!confirm(handInQuestion(this.attempts.at(-1), this.formElement.hasUnsentAnswer))) return;
    await this.act(() => this.study.handIn(this.block.id), '.reply');
  }

  private handInButton() {
    if (!this.standing?.mayHandIn) return nothing;
    const last = this.attempts.at(-1);
    const handIn = () => this.handIn();
    if (!last) return quietButton('Skip this question', handIn);
    if (last.verdict === 'wrong') return quietButton('Give up and go on', handIn);
    return html`<button type="button" class="button" @click=${handIn}>Hand in and go on</button>`;
  }

  private revealButton() {
    return this.offersAnswer ? quietButton('Show the answer', () => this.reveal()) : nothing;
  }

  private reply(last: Attempt | undefined) {
    const { standing, study } = this;
    if (!standing) return last?.reply ? replyView(last) : nothing;
    if (last) return replyView(last, standingNote(last, standing, study.withheld));
    if (!standing.closed) return nothing;
    return html`<div class="notice reply" tabindex="-1">
      <p class="eyebrow">Skipped</p>
      <p>You went on without an answer.</p>
    </div>`;
  }

  /** A question that ran out of tries, or was handed in, may still have its answer to show. */
  private afterwards() {
    return this.standing?.mayReveal ? html`<p class="row">${this.revealButton()}</p>` : nothing;
  }

  private buttons() {
    const hintLabel = this.hints.length > 0 ? 'Another hint' : 'Hint';
    return html`<p class="row">
      ${this.formElement.sendsOwnAnswer ? nothing : html`<button class="button primary">${sendLabel(this.study, this.block.form)}</button>`}
      ${this.handInButton()} ${this.hasMoreHints ? quietButton(hintLabel, () => this.takeHint()) : nothing}
      ${this.revealButton()}
    </p>`;
  }

  private body() {
    const { block, study, formElement, attempts, hints } = this;
    const basis = study.basisOf(block.id);
    const missing = basis ? [] : missingRuns(study.view, block);
    if (missing.length > 0) return unfoundedNotice(study, missing);

    const asked = askedOf(block, study.work);
    const isOpen = !isClosed(study.work, block.id);
    // The reply to a wrong try was to the question as it then stood.
    const last = isOpen && asked && isEditedSince(asked, block) ? undefined : attempts.at(-1);
    return html`<div id=${formElement.promptId}>${prose(block.html)}</div>
      ${basis ? originsNote(study, basis) : unfoundedNotice(study, missing)} ${formElement}
      ${isOpen && hints.length > 0 ? html`<div class="hints">${hints.map(hintView)}</div>` : nothing}
      ${this.reply(last)} ${markView(this.standing)} ${problemNotice(this.problem)}
      ${isOpen ? this.buttons() : [this.afterwards(), recoveredNote(asked)]}`;
  }

  override render() {
    return html`<form class="card" @submit=${onSubmit(() => this.check())}>
        <p class="eyebrow">${this.formElement.heading} ${standingLine(this.standing)}</p>
        ${this.body()}
      </form>
      ${this.formElement.beside()}`;
  }
}
