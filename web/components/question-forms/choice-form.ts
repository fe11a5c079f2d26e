import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { at } from '../../../labs/basics/lists';
import type { Html } from '../../../labs/lesson/lesson';
import { trustedHtml } from '../../ui/markup';
import { QuestionForm } from './base';
import './choice-form.css';

const MARKS = { right: '✓', wrong: '✗' };

@customElement('choice-form')
export class ChoiceForm extends QuestionForm<'choice'> {
  readonly heading = 'Explain';

  /** A choice goes by its id, since an edit of the lesson may move it. */
  protected override get lastSent() {
    return this.attempts.at(-1)?.choiceIds?.response;
  }

  /** A question that ended with the student's own answer keeps to that, even once the right one is marked. */
  private get finalChoice(): string | undefined {
    const ids = this.closing?.choiceIds;
    return ids?.response ?? ids?.solution;
  }

  /** Undefined while the learner has not been told whether this choice is right. */
  private verdictOn(id: string): keyof typeof MARKS | undefined {
    if (this.closing?.choiceIds?.solution === id) return 'right';
    const verdict = this.attempts.findLast(({ choiceIds }) => choiceIds?.response === id)?.verdict;
    return verdict === 'right' || verdict === 'wrong' ? verdict : undefined;
  }

  private choice(label: Html, index: number) {
    const { isClosed } = this;
    const id = at(this.form.ids, index);
    const selected = isClosed ? this.finalChoice : this.response;
    const verdict = this.verdictOn(id);
    return html`<label class=${verdict ?? ''}>
      <input
        type="radio"
        name=${this.block.id}
        .checked=${live(selected === id)}
        ?disabled=${isClosed}
        @change=${() => (this.entered = id)}
      />
      <span class="prose">${trustedHtml(label)}</span>
      ${verdict ? html`<span class="mark" role="img" aria-label=${verdict}>${MARKS[verdict]}</span>` : nothing}
    </label>`;
  }

  override render() {
    return html`<div class="choices" role="radiogroup" aria-labelledby=${this.promptId}>
      ${this.form.choices.map((label, index) => this.choice(label, index))}
    </div>`;
  }
}
