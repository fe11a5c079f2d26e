import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { formatQuantity, unitLabel } from '../../../labs/basics/units';
import type { Attempt } from '../../../labs/lesson/work';
import { valueOf } from '../../ui/events';
import { QuestionForm } from './base';

/** There is no solution while it is withheld, or if it rests on a figure that the learner's runs did not give. */
function solutionView({ solution, responseText }: Attempt) {
  if (typeof solution !== 'object')
    return responseText ? html`<p>You gave <b>${responseText}</b>.</p>` : nothing;
  return html`<p>Answer: <b>${formatQuantity(solution)}</b></p>
    ${responseText ? html`<p class="small">You gave ${responseText}.</p>` : nothing}`;
}

@customElement('number-form')
export class NumberForm extends QuestionForm<'number'> {
  readonly heading = 'Work it out';

  override render() {
    if (this.isClosed) return this.closing ? solutionView(this.closing) : nothing;
    return html`<label>
      <span class="visually-hidden">Your answer</span>
      <input
        type="text"
        inputmode="decimal"
        size="10"
        autocomplete="off"
        .value=${String(this.response ?? '')}
        @input=${(event: Event) => (this.entered = valueOf(event))}
      />
      ${unitLabel(this.form.unit)}
    </label>`;
  }
}
