import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { ProgramRuns } from '../../state/program-runs';
import { onDemand } from '../../ui/on-demand';
import type { ProgramEditor } from '../program-exercise/program-editor';
import { LATEST, QuestionForm } from './base';

const load = () => import('../program-exercise/program-exercise');

@customElement('program-form')
export class ProgramForm extends QuestionForm<'program'> {
  readonly heading = 'Write the program';
  override readonly sendsOwnAnswer = true;
  private readonly runs = new ProgramRuns();

  private get editor(): ProgramEditor | null {
    return this.querySelector<ProgramEditor>('program-editor');
  }

  override get hasUnsentAnswer() {
    return this.editor?.hasUnsentCode ?? false;
  }

  override async send(): Promise<void> {
    this.editor?.markAsRun();
    this.runs.checking = true;
    try {
      await this.study.answer(this.block.id, LATEST);
    } finally {
      this.runs.checking = false;
    }
  }

  override beside() {
    return onDemand(
      'program-feedback',
      load,
      html`<program-feedback
        class="card"
        .task=${this.form}
        .attempt=${this.attempts.findLast(({ tests }) => tests)}
        .runs=${this.runs}
        ?withheld=${this.study.withheld === 'feedback'}
        @line=${({ detail }: CustomEvent<{ line: number; focus: boolean }>) => this.editor?.goTo(detail)}
      ></program-feedback>`,
    );
  }

  override render() {
    return onDemand(
      'program-editor',
      load,
      html`<program-editor
        .questionId=${this.block.id}
        .task=${this.form}
        .study=${this.study}
        .runs=${this.runs}
      ></program-editor>`,
    );
  }
}
