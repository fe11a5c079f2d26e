import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { QuestionBlock } from '../../../labs/lesson/lesson';
import type { Attempt, Response } from '../../../labs/lesson/work';
import { browserGpu } from '../../state/browser-gpu';
import { lab } from '../../state/lab';
import type { Study } from '../../state/study';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { onSubmit } from '../../ui/events';
import { prose } from '../../ui/markup';
import { VERDICTS } from './verdicts';
import { formView } from './forms';
import './question-card.css';

const HEADINGS = {
  choice: 'Explain',
  number: 'Work it out',
  matrix: 'Fill in',
  link: 'Pick a link',
  target: 'Reach the target',
  shader: 'Write a shader, if you wish',
  build: 'Build it',
};

const replyView = ({ verdict, reply }: Attempt) =>
  html`<div class="notice reply ${verdict}" tabindex="-1">
    <p class="eyebrow">${VERDICTS[verdict]}</p>
    ${prose(reply)}
  </div>`;

@customElement('question-card')
export class QuestionCard extends LabElement {
  @property({ attribute: false }) block!: QuestionBlock;
  @property({ attribute: false }) study!: Study;
  @state() private draft?: Response;

  private async check(draft?: Response): Promise<void> {
    if (draft === undefined || draft === '') throw new Error('Give an answer first.');
    await this.study.answer(this.block.id, draft);
  }

  private buttons(tried: boolean, hintsTaken: number) {
    const { id, hintCount, form } = this.block;
    const ask = (what: 'hint' | 'reveal', focus: string) => () =>
      this.act(() => this.study.ask(id, what), focus);
    const hintsLeft = hintsTaken < hintCount;
    return html`<p class="row">
      ${form.type === 'shader' ? nothing : html`<button class="button primary">Check</button>`}
      ${
        hintsLeft
          ? html`<button type="button" class="button quiet" @click=${ask('hint', '.hints > :last-child')}>
              ${hintsTaken ? 'Another hint' : 'Hint'}
            </button>`
          : nothing
      }
      ${
        tried ||
        (hintCount > 0 && !hintsLeft && !lab.isStudent) ||
        (form.type === 'shader' && browserGpu().missing)
          ? html`<button type="button" class="button quiet" @click=${ask('reveal', '.reply')}>
              Show the answer
            </button>`
          : nothing
      }
    </p>`;
  }

  override render() {
    const { id, form } = this.block;
    const attempts = this.study.work.attempts[id] ?? [];
    const hints = this.study.work.hints[id] ?? [];
    const last = attempts.at(-1);
    const closing = last?.verdict === 'wrong' ? undefined : last;
    const draft = form.type === 'target' || form.type === 'build' ? 'latest' : (this.draft ?? last?.response);
    const setDraft = (response: Response) => (this.draft = response);
    return html`<form class="card" @submit=${onSubmit(() => this.act(() => this.check(draft), '.reply'))}>
      <p class="eyebrow">${HEADINGS[form.type]}</p>
      <div id="${id}-prompt">${prose(this.block.html)}</div>
      ${formView(form, { id, draft, attempts, closing, setDraft, block: this.block, study: this.study })}
      ${
        hints.length > 0 && !closing
          ? html`<div class="hints">
              ${hints.map(
                (hint, index) =>
                  html`<div class="notice" tabindex="-1">
                    <p class="eyebrow">Hint ${index + 1}</p>
                    ${prose(hint)}
                  </div>`,
              )}
            </div>`
          : nothing
      }
      ${last?.reply ? replyView(last) : nothing} ${problemNotice(this.problem)}
      ${closing ? nothing : this.buttons(Boolean(last ?? this.problem), hints.length)}
    </form>`;
  }
}
