import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { messageOf } from '../../../labs/basics/errors';
import { isDone } from '../../../labs/lesson/done';
import type { Form } from '../../../labs/lesson/forms';
import type { QuestionBlock } from '../../../labs/lesson/lesson';
import { browserGpu } from '../../state/browser-gpu';
import type { Study } from '../../state/study';
import { markShader, type Marking } from '../../webgpu/tasks';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { sourceBadge } from '../../ui/source-badge';
import '../result-chart/result-chart';
import { adapterNote } from '../run-form/run-form';
import { openEditor } from './editor';
import './shader-form.css';

const SAVE_AFTER_MS = 400;

/** An editor, and a trial of what is in it on the browser's own GPU. */
@customElement('shader-form')
export class ShaderForm extends LabElement {
  @property({ attribute: false }) block!: QuestionBlock & { form: Extract<Form, { type: 'shader' }> };
  @property({ attribute: false }) study!: Study;
  @state() private marking?: Marking;
  @state() private running = false;
  private editor?: ReturnType<typeof openEditor>;
  private unsaved?: ReturnType<typeof setTimeout>;

  protected override firstUpdated(): void {
    const { id, form } = this.block;
    this.editor = openEditor(
      this.querySelector('.editor') as Element,
      this.study.work.drafts[id] ?? form.starter,
      () => {
        clearTimeout(this.unsaved);
        this.unsaved = setTimeout(() => this.save(), SAVE_AFTER_MS);
      },
    );
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (this.unsaved) this.save();
    this.editor?.close();
  }

  private save(): void {
    clearTimeout(this.unsaved);
    this.unsaved = undefined;
    this.study.saveDraft(this.block.id, this.editor?.text() ?? '').then(
      () => (this.problem = ''),
      (error: unknown) => (this.problem = `Your draft is not saved. ${messageOf(error)}`),
    );
  }

  private async check(): Promise<void> {
    const { block, study, editor } = this;
    const text = editor?.text() ?? '';
    this.save();
    this.running = true;
    this.marking = undefined;
    const marking = await markShader(navigator.gpu, block.form.task, text, block.form.starter).finally(
      () => (this.running = false),
    );
    this.marking = marking;
    if (editor?.text() === text) editor.mark(marking.errors);
    const marked = marking.errors.length === 0 && marking.report.status === 'ok';
    if (marked && !isDone(block, study.work))
      await study.answer(block.id, marking.wrong ? 'failed' : 'passed');
  }

  private verdict({ report, errors, wrong }: Marking) {
    const { adapter, measurements, status, reason } = report;
    const lines = [
      ...errors.map(({ line, message }) => `Line ${line}: ${message}`),
      wrong ?? [],
      reason ?? [],
    ].flat();
    if (lines.length > 0) {
      const title =
        errors.length > 0 ? 'It does not compile' : status === 'ok' ? '✗ Not quite' : 'It did not finish';
      return html`<div class="notice verdict" tabindex="-1">
        <p class="eyebrow">${title}</p>
        <p class="lines">${lines.join('\n')}</p>
      </div>`;
    }
    return html`<p class="row verdict" tabindex="-1">
        ${sourceBadge({ source: 'measured', machineName: adapter.name, adapter })}
        <span class="small">✓ Right on fresh random input</span>
      </p>
      <result-chart .rows=${measurements}></result-chart>`;
  }

  override render() {
    const { adapter } = browserGpu();
    return html`
      <div class="editor"></div>
      ${this.marking ? nothing : html`<p class="small">${adapterNote()}</p>`}
      <p class="row" ?hidden=${!adapter}>
        <button type="button" class="button primary" @click=${() => this.act(() => this.check(), '.verdict')}>
          ▶ Run and check
        </button>
        <button
          type="button"
          class="button quiet"
          @click=${() => this.editor?.replace(this.block.form.starter)}
        >
          Back to the starter
        </button>
      </p>
      ${this.running ? html`<p class="activity small">Checking and timing it…</p>` : nothing}
      ${this.marking ? this.verdict(this.marking) : nothing} ${problemNotice(this.problem)}
    `;
  }
}
