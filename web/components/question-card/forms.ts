// The input for each kind of question. The card around it handles checking, replies and hints.
import { html, nothing } from 'lit';
import { formatQuantity, unitLabel, type Quantity } from '../../../labs/basics/units';
import type { Form } from '../../../labs/lesson/forms';
import { lastGoodResult } from '../../../labs/lesson/work';
import { lab } from '../../state/lab';
import { trustedHtml } from '../../ui/markup';
import { valueOf } from '../../ui/events';
import { onDemand } from '../../ui/on-demand';
import type { FormState } from './form-state';
import { link, matrix } from './map-forms';

type Of<Type> = Extract<Form, { type: Type }>;

function choice({ choices }: Of<'choice'>, { id, draft, attempts, closing, setDraft }: FormState) {
  return html`<div class="choices" role="radiogroup" aria-labelledby="${id}-prompt">
    ${choices.map((label, index) => {
      const right = closing?.solution === index;
      const wrong = attempts.some(({ response, verdict }) => response === index && verdict === 'wrong');
      return html`<label class=${right ? 'right' : wrong ? 'wrong' : ''}>
        <input
          type="radio"
          name=${id}
          .checked=${closing ? right : draft === index}
          ?disabled=${Boolean(closing)}
          @change=${() => setDraft(index)}
        />
        <span class="prose">${trustedHtml(label)}</span>
        ${right || wrong ? html`<span class="mark" role="img" aria-label=${right ? 'right' : 'wrong'}>${right ? '✓' : '✗'}</span>` : nothing}
      </label>`;
    })}
  </div>`;
}

function number({ unit }: Of<'number'>, { draft, closing, setDraft }: FormState) {
  if (closing) {
    return closing.solution
      ? html`<p>Answer: <b>${formatQuantity(closing.solution as Quantity)}</b></p>`
      : nothing;
  }
  return html`<label>
    <span class="visually-hidden">Your answer</span>
    <input
      type="text"
      inputmode="decimal"
      size="10"
      autocomplete="off"
      .value=${String(draft ?? '')}
      @input=${(event: Event) => setDraft(valueOf(event))}
    />
    ${unitLabel(unit)}
  </label>`;
}

function target({ fact, goal, atMost }: Of<'target'>, { closing, study }: FormState) {
  const latest = lastGoodResult(study.work, fact.of)?.facts[fact.name];
  const reached = closing?.response ?? (latest && formatQuantity(latest));
  return html`<p>
    Target: <b>${formatQuantity(goal)}</b>${atMost ? (goal.value > 0 ? ' or less' : '') : ' or more'}.
    ${reached ? html`${closing?.response ? 'You reached' : 'Your latest run'}: <b>${reached}</b>.` : nothing}
  </p>`;
}

function build(form: Of<'build'>, { id, study }: FormState) {
  const start = (lab.machine(form.machine) ?? lab.selected).machine;
  const save = (text: string) => study.saveDraft(id, text);
  return onDemand(
    'machine-builder',
    () => import('../machine-builder/machine-builder'),
    html`<machine-builder
      .start=${start}
      .challenge=${form}
      .draft=${study.work.drafts[id]}
      .save=${save}
    ></machine-builder>`,
  );
}

export function formView(form: Form, state: FormState): unknown {
  switch (form.type) {
    case 'choice':
      return choice(form, state);
    case 'number':
      return number(form, state);
    case 'matrix':
      return matrix(form, state);
    case 'target':
      return target(form, state);
    case 'shader':
      return onDemand(
        'shader-form',
        () => import('../shader-form/shader-form'),
        html`<shader-form .block=${state.block} .study=${state.study}></shader-form>`,
      );
    case 'build':
      return build(form, state);
    case 'link':
      return link(form, state);
  }
}
