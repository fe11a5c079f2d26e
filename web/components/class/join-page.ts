import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { isRefusal } from '../../state/api';
import { lab } from '../../state/lab';
import { classCodeInAddress, dropCodeFromAddress } from '../../state/link-codes';
import { membership } from '../../state/membership';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { onSubmit, valueOf } from '../../ui/events';
import './join-page.css';

const OLD_CLASS_LINK =
  'That link is not this class’s: it may be from an earlier one. Enter the code that your instructor has now.';
const WRONG_OWN_LINK =
  'That link does not work in this class. It may be cut short, or from an earlier class. Enter a code instead.';
const SIGNED_OUT =
  'You are no longer signed in. Your link may have been replaced, or the server may now hold another class.';

function whyTurnedAway(): string {
  if (!membership.turnedAway) return '';
  const { refusal } = membership.turnedAway;
  if (refusal.removed) return refusal.message;
  if (refusal.code === 'not-joined') return SIGNED_OUT;
  return refusal.code === 'wrong-code' ? WRONG_OWN_LINK : refusal.message;
}

function instructorNote() {
  if (!/^\/(teach|projector)\/?$/.test(location.pathname)) return nothing;
  return html`<p class="small">
    Are you the instructor? Open your own link, which the lab’s server prints each time it starts.
  </p>`;
}

/** A wrong link signs nobody out. */
function stayButton() {
  if (!lab.me) return nothing;
  return html`<p>
    <button class="button" @click=${() => location.reload()}>
      Stay signed in as ${lab.me.nickname ?? 'the instructor'}
    </button>
  </p>`;
}

@customElement('join-page')
export class JoinPage extends LabElement {
  /** The class's link carries a code of its own. */
  @state() private codeInLink = classCodeInAddress();
  @state() private returning = membership.turnedAway?.byLink ?? false;
  /** It stands until the learner tries something else. */
  @state() private reason = whyTurnedAway();
  private code = '';
  private nickname = '';

  private async join(): Promise<void> {
    this.reason = '';
    // A whole link may be pasted in place of its code.
    const typed = this.code.slice(this.code.indexOf('#') + 1);
    if (this.returning) await membership.join(typed);
    else if (this.codeInLink) await this.joinByLink(this.codeInLink);
    else await membership.join(typed, this.nickname);
    dropCodeFromAddress();
    membership.reload();
  }

  private async joinByLink(code: string): Promise<void> {
    try {
      await membership.join(code, this.nickname);
    } catch (error) {
      if (!isRefusal(error, 'wrong-code')) throw error;
      this.codeInLink = undefined;
      dropCodeFromAddress();
      await this.updateComplete;
      this.querySelector<HTMLElement>('input.code')?.focus();
      throw new Error(OLD_CLASS_LINK, { cause: error });
    }
  }

  private toggleReturning(): void {
    this.returning = !this.returning;
    this.problem = '';
    this.reason = '';
  }

  /** A removed student's cookie would otherwise give the same notice to whoever sits here next. */
  private signOutButton() {
    if (!membership.turnedAway?.refusal.removed || membership.turnedAway.byLink) return nothing;
    return html`<p>
      <button class="button" @click=${() => this.act(() => membership.signOut())}>Sign out</button>
    </p>`;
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
        maxlength="100"
        .value=${this.code}
        @input=${(event: Event) => (this.code = valueOf(event))}
      />
    </label>`;
  }

  override render() {
    const { returning } = this;
    return html`<div class="page">
      <h1>${returning ? 'Carry on' : 'Join the class'}</h1>
      ${problemNotice(this.reason)}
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
      ${stayButton()} ${this.signOutButton()} ${instructorNote()}
    </div>`;
  }
}
