import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { messageOf } from '../../../labs/basics/errors';
import { closingAttempt } from '../../../labs/lesson/done';
import type { FormOf } from '../../../labs/lesson/forms';
import { browserGpu } from '../../state/browser-gpu';
import { draftOf, type Draft } from '../../state/drafts';
import type { Study } from '../../state/study';
import { markShader, type Marking } from '../../webgpu/tasks';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { sourceBadge } from '../../ui/source-badge';
import '../result-chart/result-chart';
import { adapterNote } from '../run-form/run-form';
import { openEditor } from './wgsl-editor';
import './shader-editor.css';

const SAVE_AFTER_MS = 400;

function titleOfFailure({ errors, report }: Marking): string {
  if (errors.length > 0) return 'It does not compile';
  return report.status === 'ok' ? '✗ Not quite' : 'It did not finish';
}

function markingView(marking: Marking) {
  const { report, errors, wrong } = marking;
  const { adapter, measurements, reason } = report;
  const failures = errors.map(({ line, message }) => `Line ${line}: ${message}`);
  if (wrong !== undefined) failures.push(wrong);
  if (reason !== undefined) failures.push(reason);
  if (failures.length > 0) {
    return html`<div class="notice verdict" tabindex="-1">
      <p class="eyebrow">${titleOfFailure(marking)}</p>
      <p class="lines">${failures.join('\n')}</p>
    </div>`;
  }
  return html`<p class="row verdict" tabindex="-1">
      ${sourceBadge({ source: 'measured', machineName: adapter.name, adapter })}
      <span class="small">✓ Right on fresh random input</span>
    </p>
    <result-chart .rows=${measurements}></result-chart>`;
}

/** Edits a shader, marks it on the browser's own GPU, and tells the server how that went. */
@customElement('shader-editor')
export class ShaderEditor extends LabElement {
  @property() questionId = '';
  @property({ attribute: false }) form!: FormOf<'shader'>;
  @property({ attribute: false }) study!: Study;
  @state() private marking?: Marking;
  @state() private running = false;
  private editor?: ReturnType<typeof openEditor>;
  private saveTimer?: ReturnType<typeof setTimeout>;

  private get draft(): Draft {
    return draftOf(this.study.lesson.id, this.questionId);
  }

  protected override firstUpdated(): void {
    const { unsaved } = this.draft;
    const text = unsaved ?? this.study.work.drafts[this.questionId] ?? this.form.starter;
    this.editor = openEditor(this.querySelector('.editor') as Element, text, (now) => this.edited(now));
    if (unsaved !== undefined) this.save();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (this.saveTimer) this.save();
    this.editor?.close();
  }

  private edited(text: string): void {
    this.draft.write(text);
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  private save(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    this.draft.save().then(
      () => (this.problem = ''),
      (error: unknown) => (this.problem = `Your draft is not saved. ${messageOf(error)}`),
    );
  }

  private async check(): Promise<void> {
    const { questionId, study, editor } = this;
    const text = editor?.text() ?? '';
    this.save();
    const marking = await this.mark(text);
    // The errors' positions are of no use if the learner has typed since.
    if (editor?.text() === text) editor.showErrors(marking.errors);

    const ranToItsEnd = marking.errors.length === 0 && marking.report.status === 'ok';
    const isOpen = !closingAttempt(study.work.attempts[questionId]);
    if (!ranToItsEnd || !isOpen) return;
    // The server keeps its draft with the attempt, so that must be the text that was marked.
    await this.draft.hold(text, () => study.answer(questionId, marking.wrong ? 'failed' : 'passed'));
    this.save();
  }

  private async mark(text: string): Promise<Marking> {
    this.running = true;
    this.marking = undefined;
    try {
      this.marking = await markShader(navigator.gpu, this.form.task, text, this.form.starter);
      return this.marking;
    } finally {
      this.running = false;
    }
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
        <button type="button" class="button quiet" @click=${() => this.editor?.replace(this.form.starter)}>
          Back to the starter
        </button>
      </p>
      ${this.running ? html`<p class="activity small">Checking and timing it…</p>` : nothing}
      ${this.marking ? markingView(this.marking) : nothing} ${problemNotice(this.problem)}
    `;
  }
}
