import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { formatQuantity } from '../../../labs/basics/units';
import type { FormOf } from '../../../labs/lesson/forms';
import { lastGoodResult } from '../../../labs/lesson/work';
import { LATEST, QuestionForm } from './base';

function directionOf({ goal, atMost }: FormOf<'target'>): string {
  if (!atMost) return ' or more';
  return goal.value > 0 ? ' or less' : '';
}

@customElement('target-form')
export class TargetForm extends QuestionForm<'target'> {
  readonly heading = 'Reach the target';

  override get response() {
    return LATEST;
  }

  private progress() {
    const reached = this.closing?.response;
    if (reached) return html`You reached: <b>${reached}</b>.`;
    const { fact } = this.form;
    const latest = lastGoodResult(this.study.work, fact.of)?.facts[fact.name];
    return latest ? html`Your latest run: <b>${formatQuantity(latest)}</b>.` : nothing;
  }

  override render() {
    const { form } = this;
    return html`<p>Target: <b>${formatQuantity(form.goal)}</b>${directionOf(form)}. ${this.progress()}</p>`;
  }
}
