import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { onDemand } from '../../ui/on-demand';
import { LATEST, machineNamed, QuestionForm } from './base';

@customElement('build-form')
export class BuildForm extends QuestionForm<'build'> {
  readonly heading = 'Build it';

  override get response() {
    return LATEST;
  }

  override render() {
    const { block, form, study } = this;
    return onDemand(
      'machine-builder',
      () => import('../machine-builder/machine-builder'),
      html`<machine-builder
        .start=${machineNamed(form.machine)}
        .challenge=${form}
        .draft=${study.work.drafts[block.id]}
        .save=${(text: string) => study.saveDraft(block.id, text)}
      ></machine-builder>`,
    );
  }
}
