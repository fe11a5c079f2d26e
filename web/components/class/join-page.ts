import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { api } from '../../state/api';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { onSubmit, valueOf } from '../../ui/events';
import './join-page.css';

@customElement('join-page')
export class JoinPage extends LabElement {
  /** The class's link carries a code of its own. */
  private readonly codeInLink = /^#(\w{16})$/.exec(location.hash)?.[1];
  @state() private returning = false;
  private code = '';
  private nickname = '';

  private async join(): Promise<void> {
    const { code, nickname } = this;
    await api('POST', '/join', this.returning ? { code } : { code: this.codeInLink ?? code, nickname });
    history.replaceState(null, '', location.pathname);
    location.reload();
  }

  private toggleReturning(): void {
    this.returning = !this.returning;
    this.problem = '';
  }

  private codeField() {
    const { returning } = this;
    if (this.codeInLink && !returning) return nothing;
    const whereToFind = returning
      ? 'It is at the top of your lab report. Your instructor can see it too.'
      : 'Your instructor has it.';
    return html`<label>
      ${returning ? 'Your personal code' : 'The class’s code'}
      <span class="small">${whereToFind}</span>
      <input
        class="code"
        type="text"
        required
        autocomplete="off"
        autocapitalize="characters"
        spellcheck="false"
        maxlength="40"
        .value=${this.code}
        @input=${(event: Event) => (this.code = valueOf(event))}
      />
    </label>`;
  }

  override render() {
    const { returning } = this;
    return html`<div class="page">
      <h1>${returning ? 'Carry on' : 'Join the class'}</h1>
      <form class="card" @submit=${onSubmit(() => this.act(() => this.join()))}>
        ${this.codeField()}
        <label ?hidden=${returning}>
          A nickname <span class="small">Only your instructor sees it.</span>
          <input
            type="text"
            ?required=${!returning}
            autocomplete="nickname"
            maxlength="40"
            @input=${(event: Event) => (this.nickname = valueOf(event))}
          />
        </label>
        ${problemNotice(this.problem)}
        <p class="row">
          <button class="button primary">${returning ? 'Carry on' : 'Join'}</button>
          <button type="button" class="button quiet" @click=${() => this.toggleReturning()}>
            ${returning ? 'I am new here' : 'I began on another device'}
          </button>
        </p>
      </form>
    </div>`;
  }
}
