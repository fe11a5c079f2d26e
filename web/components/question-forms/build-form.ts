import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { draftOf } from '../../state/drafts';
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
    const draft = draftOf(study.lesson.id, block.id);
    const save = (text: string) => {
      draft.write(text);
      return draft.save();
    };
    return onDemand(
      'machine-builder',
      () => import('../machine-builder/machine-builder'),
      html`<machine-builder
        .start=${machineNamed(form.machine)}
        .challenge=${form}
        .draft=${draft.unsaved ?? study.work.drafts[block.id]}
        .historyKey=${`${study.lesson.id}/${block.id}`}
        .save=${save}
      ></machine-builder>`,
    );
  }
}
