import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { browserGpu } from '../../state/browser-gpu';
import { onDemand } from '../../ui/on-demand';
import { QuestionForm } from './base';

@customElement('shader-form')
export class ShaderForm extends QuestionForm<'shader'> {
  readonly heading = 'Write a shader, if you wish';
  override readonly sendsOwnAnswer = true;

  override get canBeTried() {
    return !browserGpu().missing;
  }

  override render() {
    return onDemand(
      'shader-editor',
      () => import('../shader-editor/shader-editor'),
      html`<shader-editor
        .questionId=${this.block.id}
        .form=${this.form}
        .study=${this.study}
      ></shader-editor>`,
    );
  }
}
