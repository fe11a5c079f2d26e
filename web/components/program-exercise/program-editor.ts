import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { closingAttempt, isClosed } from '../../../labs/lesson/done';
import type { ProgramTask } from '../../../labs/lesson/forms';
import type { Attempt } from '../../../labs/lesson/work';
import type { Result } from '../../../labs/result/result';
import type { ProgramBody } from '../../../labs/run/program-request';
import { LOCAL } from '../../../labs/run/target';
import { draftOf } from '../../state/drafts';
import { lab } from '../../state/lab';
import type { ProgramRuns } from '../../state/program-runs';
import type { Study } from '../../state/study';
import { AutosaveController } from '../../ui/autosave-controller';
import { LabElement } from '../../ui/element';
import { valueOf } from '../../ui/events';
import { download } from '../../ui/files';
import { problemNotice } from '../../ui/problem-notice';
import { sendLabel } from '../assignments/send-label';
import { argumentsField, joinArguments, splitArguments } from '../code-page/run-settings';
import { CudaEditor, YOUR_PART } from '../cuda-editor/cuda-editor';
import '../cuda-editor/cuda-listing';
import { keyOf, knownPlaces, nameOf, slicesFor, type Place } from './places';

const button = (label: unknown, onClick: () => unknown, style = '') =>
  html`<button type="button" class="button ${style}" @click=${onClick}>${label}</button>`;

const play = (label: string) => html`<span aria-hidden="true">▶</span> ${label}`;

/** The learner's program for an exercise, and the ways to run it. Its Check button submits the question's form. */
@customElement('program-editor')
export class ProgramEditor extends LabElement {
  @property() questionId = '';
  @property({ attribute: false }) task!: ProgramTask;
  @property({ attribute: false }) study!: Study;
  @property({ attribute: false }) runs!: ProgramRuns;
  @state() private text = '';
  @state() private place!: Place;
  @state() private args = '';
  private editor?: CudaEditor;
  private readonly autosave = new AutosaveController(this, () =>
    draftOf(this.study.lesson.id, this.questionId),
  );
  /** The result whose diagnostics are in the margin, and the marked run whose settings were last taken over. */
  private inMargin?: Result;
  private followed?: string;

  markAsRun(): void {
    this.editor?.markAsRun();
  }

  goTo({ line, focus }: { line: number; focus: boolean }): void {
    this.editor?.goTo(line, { focus });
  }

  get hasUnsentCode(): boolean {
    return this.text !== (this.attempts.findLast(({ code }) => code)?.code ?? this.starter);
  }

  private get attempts(): Attempt[] {
    return this.study.work.attempts[this.questionId] ?? [];
  }

  private get starter(): string {
    return this.study.work.starters[this.questionId] ?? '';
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated) {
      this.text = this.autosave.draft.open(this.study.work.drafts[this.questionId] ?? this.starter);
      this.useSettingsOf(this.task);
    }
    // After a failure, Run repeats the test that failed.
    const last = this.attempts.at(-1);
    const failed = last?.verdict === 'wrong' ? last.tests?.at(-1) : undefined;
    if (last?.evidence?.run !== this.followed) this.useSettingsOf(failed ?? this.task);
    this.followed = last?.evidence?.run;
  }

  protected override firstUpdated(): void {
    this.editor = new CudaEditor(this.querySelector('.editor') as Element, this.text, {
      onChange: (text) => {
        this.text = text;
        this.autosave.write(text);
      },
      onLine: (line) => (this.runs.line = line),
      onRun: () => this.runHere(),
    });
    this.editor.scrollToFirst(YOUR_PART);
  }

  protected override updated(): void {
    const result = this.runs.shown?.result;
    if (result === this.inMargin) return;
    this.inMargin = result;
    const program = result?.program;
    this.editor?.show(program && this.editor.knowsLinesOf(program.source) ? program.diagnostics : []);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.editor?.close();
  }

  private useSettingsOf(test: Place & { args: string[] }): void {
    this.place = test;
    this.args = joinArguments(test.args);
  }

  private run(where: Pick<ProgramBody, 'machine' | 'changes' | 'slices'>): void {
    if (this.runs.live) return;
    this.markAsRun();
    const request = { ...where, program: this.text, file: this.task.file, args: splitArguments(this.args) };
    void this.act(() => this.runs.run(request));
  }

  private runHere(): void {
    this.run({ machine: this.place.machine, changes: this.place.changes });
  }

  private replaceText(text: string, what: string): void {
    if (this.text === text) return;
    if (this.text === this.starter || confirm(`Replace what you have written with ${what}?`))
      this.editor?.replace(text);
  }

  private settings() {
    const places = knownPlaces(this.task, this.attempts);
    const choose = (key: string) => (this.place = places.find((place) => keyOf(place) === key) ?? this.task);
    const option = (place: Place) =>
      html`<option value=${keyOf(place)} .selected=${live(keyOf(place) === keyOf(this.place))}>
        ${nameOf(place)}
      </option>`;
    // Enter in the arguments would otherwise submit the form, and spend a try.
    const runOnEnter = (event: KeyboardEvent) => {
      if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      this.runHere();
    };
    return html`<div class="settings" @keydown=${runOnEnter}>
      <label>
        <span class="small">Run it on, simulated</span>
        <select @change=${(event: Event) => choose(valueOf(event))}>
          ${places.map(option)}
        </select>
      </label>
      ${argumentsField(this.args, (args) => (this.args = args))}
    </div>`;
  }

  private buttons(isOpen: boolean) {
    const { live: running, checking } = this.runs;
    const runOrCancel = () => (running ? running.cancel().catch(this.showProblem) : this.runHere());
    return html`<p class="row">
      ${button(running ? 'Cancel' : play('Run'), runOrCancel)}
      ${isOpen ? html`<button class="button primary">${checking ? 'Checking…' : sendLabel(this.study, { type: 'program' })}</button>` : nothing}
      ${button('Back to the starter', () => this.replaceText(this.starter, 'the starter'), 'quiet')}
    </p>`;
  }

  private onRealGpus() {
    const slices = slicesFor(this.task);
    if (!lab.machine(LOCAL)) return nothing;
    return html`${button(play(`Run on ${lab.here}`), () => this.run({ machine: LOCAL }))}
    ${slices ? button(play(`Run on ${slices} slices of its GPU`), () => this.run({ machine: LOCAL, slices })) : nothing}`;
  }

  private afterwards() {
    const solutionCode = this.attempts.findLast((attempt) => attempt.solutionCode)?.solutionCode;
    const { file } = this.task;
    const name = file.replace(/\.cu$/, '');
    return html`<div class="afterwards">
      <p class="row">
        ${this.onRealGpus()} ${button(`Download ${file}`, () => download(file, 'text/plain', this.text))}
      </p>
      <p class="small">
        ${lab.machine(LOCAL) ? 'With' : 'The lab found no NVIDIA GPU here. On a computer that has one, and'}
        the CUDA toolkit, build it with <code>nvcc -o ${name} ${file}</code>.
      </p>
      ${solutionCode ? this.solution(solutionCode) : nothing}
    </div>`;
  }

  private solution(code: string) {
    return html`<details ?open=${closingAttempt(this.attempts)?.verdict === 'shown'}>
      <summary>Our solution</summary>
      <cuda-listing label="Our solution" .text=${code} .differentFrom=${this.starter}></cuda-listing>
      <p>${button('Put it in the editor', () => this.replaceText(code, 'our solution'), 'quiet')}</p>
    </details>`;
  }

  private unsubmittedNote() {
    if (!this.study.paper || this.attempts.length === 0 || !this.hasUnsentCode) return nothing;
    return html`<p class="small">
      This is not the program that you submitted. Only what is submitted counts.
    </p>`;
  }

  override render() {
    const isOpen = !isClosed(this.study.work, this.questionId);
    const ranText = this.runs.shown?.result.program?.source;
    const isEdited = ranText !== undefined && ranText !== this.text;
    return html`
      <div class="editor"></div>
      ${this.settings()} ${this.buttons(isOpen)} ${this.unsubmittedNote()}
      ${isEdited ? html`<p class="small">You have edited the program since its last run.</p>` : nothing}
      ${problemNotice(this.autosave.problem || this.problem)} ${isOpen ? nothing : this.afterwards()}
    `;
  }
}
