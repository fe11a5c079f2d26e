import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { Html } from '../../../labs/lesson/lesson';
import { trustedHtml } from '../../ui/markup';
import { QuestionForm } from './base';
import './choice-form.css';

const MARKS = { right: '✓', wrong: '✗' };

@customElement('choice-form')
export class ChoiceForm extends QuestionForm<'choice'> {
  readonly heading = 'Explain';

  /** Undefined while the learner has not been told whether this choice is right. */
  private verdictOn(index: number): keyof typeof MARKS | undefined {
    if (this.closing?.solution === index) return 'right';
    const wasTried = this.attempts.some(({ response }) => response === index);
    return wasTried ? 'wrong' : undefined;
  }

  private choice(label: Html, index: number) {
    const { closing } = this;
    const selected = closing ? closing.solution : this.response;
    const verdict = this.verdictOn(index);
    return html`<label class=${verdict ?? ''}>
      <input
        type="radio"
        name=${this.block.id}
        .checked=${selected === index}
        ?disabled=${Boolean(closing)}
        @change=${() => (this.entered = index)}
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
