import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { ASSIGNMENT_LIMITS, type SubmittedQuestion } from '../../../labs/api/assignments';
import type { Attempt } from '../../../labs/lesson/work';
import { LabElement } from '../../ui/element';
import { onSubmit, valueOf } from '../../ui/events';
import { prose } from '../../ui/markup';
import { onDemand } from '../../ui/on-demand';
import { problemNotice } from '../../ui/problem-notice';
import { STATUS_NAMES, tag } from './marks';
import { outOf, timeView } from './words';

/** Sends a request to a route under the submission's own, and shows the submission that comes back. */
export type SendChange = (method: string, path: string, body?: object) => Promise<void>;

const VERDICTS = { right: '✓ Right', wrong: '✗ Wrong', shown: 'Asked for the answer', withheld: 'Replaced' };

/** A program, or a machine that was built. */
const codeOf = ({ code, draft }: Attempt) => code ?? draft;

/** One question of a submission: every try at it, and its mark, which the instructor may change. */
@customElement('submitted-question')
export class SubmittedQuestionCard extends LabElement {
  @property({ attribute: false }) submitted!: SubmittedQuestion;
  @property({ type: Number }) number = 0;
  @property({ attribute: false }) send!: SendChange;
  /** What is in the form for changing the mark, while that is open. */
  @state() private change?: { points: string; comment: string };
  /** The labels of the listings that have been opened. A listing is a whole editor, so it waits until then. */
  @state() private opened: string[] = [];

  private get markPath(): string {
    const { lesson, step } = this.submitted.question;
    return `/marks/${lesson}/${step}`;
  }

  private listing(label: string, code: string, { before = code, open = false }) {
    const content =
      this.submitted.question.kind === 'program'
        ? onDemand(
            'cuda-listing',
            () => import('../cuda-editor/cuda-listing'),
            html`<cuda-listing label=${label} .text=${code} .differentFrom=${before}></cuda-listing>`,
          )
        : html`<pre tabindex="0"><code>${code}</code></pre>`;
    return html`<details ?open=${open} @toggle=${() => (this.opened = [...this.opened, label])}>
      <summary>
        ${label}${before === code ? nothing : html` <span class="small">New lines are marked.</span>`}
      </summary>
      ${this.opened.includes(label) ? content : nothing}
    </details>`;
  }

  private attemptView(attempt: SubmittedQuestion['attempts'][number], index: number) {
    const { verdict, responseText, finding, at, late } = attempt;
    const code = codeOf(attempt);
    const { attempts } = this.submitted;
    const before = attempts.slice(0, index).map(codeOf).findLast(Boolean);
    const open = attempt === attempts.findLast(codeOf);
    const counted = attempts.findLast((other) => !other.late && other.verdict !== 'shown');
    const name =
      attempt === counted && attempts.length > 1 ? `Try ${index + 1}, which counts` : `Try ${index + 1}`;
    return html`<li>
      <p class="small">
        <b class=${verdict}>${VERDICTS[verdict]}</b> · ${verdict === 'shown' ? nothing : `${name} ·`}
        ${timeView(at)} ${tag('late', late)}
      </p>
      ${responseText ? html`<p class="response">${responseText}</p>` : nothing}
      ${finding ? html`<p class="small written">${finding}</p>` : nothing}
      ${code ? this.listing(`The code of try ${index + 1}`, code, { before, open }) : nothing}
    </li>`;
  }

  private work() {
    const { attempts, draft, goal, solution, mark } = this.submitted;
    const before = attempts.map(codeOf).findLast(Boolean);
    return html`<ol class="tries" ?hidden=${attempts.length === 0}>
        ${attempts.map((attempt, index) => this.attemptView(attempt, index))}
      </ol>
      ${goal ? html`<p class="small">${goal}</p>` : nothing}
      ${solution && mark.status !== 'right' ? html`<p class="small">The right answer for this student: ${solution}</p>` : nothing}
      ${draft ? this.listing('Their draft, not submitted', draft, { before }) : nothing}`;
  }

  private async openForm(): Promise<void> {
    const { points, comment = '' } = this.submitted.mark;
    this.change = { points: `${points}`, comment };
    await this.updateComplete;
    this.querySelector<HTMLInputElement>('form input')?.select();
  }

  private async closeForm(): Promise<void> {
    this.change = undefined;
    await this.updateComplete;
    this.querySelector<HTMLElement>('.change')?.focus();
  }

  private markForm({ points, comment }: { points: string; comment: string }) {
    const save = async () => {
      // A comment by itself leaves the mark free to follow a later try, or an extension.
      const { changed, automatic } = this.submitted.mark;
      const onlyComments = !changed && Number(points) === automatic;
      await this.send('PUT', this.markPath, { points: onlyComments ? undefined : Number(points), comment });
      await this.closeForm();
    };
    return html`<form class="marking" @submit=${onSubmit(() => this.act(save))}>
      <label class="field">
        Points, of ${this.submitted.question.points}
        <input
          type="number"
          required
          min="0"
          max=${this.submitted.question.points}
          step="any"
          .value=${points}
          @input=${(event: Event) => (this.change = { points: valueOf(event), comment })}
        />
      </label>
      <label class="field">
        <span>Comment <span class="small">The student sees it with the mark.</span></span>
        <textarea
          rows="3"
          maxlength=${ASSIGNMENT_LIMITS.comment}
          .value=${comment}
          @input=${(event: Event) => (this.change = { points, comment: valueOf(event) })}
        ></textarea>
      </label>
      <p class="row">
        <button class="button primary">Save the mark</button>
        <button type="button" class="button quiet" @click=${() => this.closeForm()}>Cancel</button>
      </p>
    </form>`;
  }

  private markView() {
    const { mark, question } = this.submitted;
    const undo = () => this.act(() => this.send('DELETE', this.markPath), '.change');
    const handIn = `/hand-ins/${question.lesson}/${question.step}`;
    const reopen = () => this.act(() => this.send('DELETE', handIn), '.change');
    const closedBy = mark.tries > 0 ? 'They handed it in.' : 'They skipped it.';
    return html`<div class="marking">
      ${mark.handedIn ? html`<p class="small">${closedBy} So they may have read what follows it.</p>` : nothing}
      ${mark.changed ? html`<p class="small">You changed this mark. The lab gave ${outOf(mark.automatic, question.points)}.</p>` : nothing}
      ${mark.comment ? html`<blockquote class="written">${mark.comment}</blockquote>` : nothing}
      <p class="row">
        <button class="button change" @click=${() => this.openForm()}>Change the mark</button>
        ${mark.changed || mark.comment ? html`<button class="button quiet" @click=${undo}>Undo the change</button>` : nothing}
        ${mark.handedIn ? html`<button class="button quiet" @click=${reopen}>Reopen it</button>` : nothing}
      </p>
    </div>`;
  }

  override render() {
    const { question, mark, prompt } = this.submitted;
    return html`<section class="card" aria-label="Question ${this.number}">
      <div class="heading">
        <div>
          <h2>Question ${this.number}</h2>
          <p class="small">${question.lessonTitle} · ${question.section}</p>
        </div>
        <p class="mark">
          <span class="small"><span class=${mark.status}>${STATUS_NAMES[mark.status]}</span></span>
          <b>${outOf(mark.points, question.points)}</b>${tag('changed', mark.changed)}
        </p>
      </div>
      ${prompt ? prose(prompt) : html`<p class="small">${question.excerpt}</p>`} ${this.work()}
      ${this.change ? this.markForm(this.change) : this.markView()} ${problemNotice(this.problem)}
    </section>`;
  }
}
