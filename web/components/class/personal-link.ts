import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { RosterStudent } from '../../../labs/api/member';
import { api } from '../../state/api';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';

/** One student's link, to copy or to replace. */
@customElement('personal-link')
export class PersonalLink extends LabElement {
  /** Their id. */
  @property() student = '';
  @property() label = '';
  @state() private link = '';
  @state() private outcome = 'Whoever opens it is signed in as this student.';

  private get path(): string {
    return `/class/students/${this.student}/link`;
  }

  protected override firstUpdated(): void {
    void this.act(async () => {
      this.link = (await api<RosterStudent>('GET', this.path)).link;
      await this.updateComplete;
      this.scrollIntoView({ block: 'nearest' });
    });
  }

  private async copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.link);
      this.outcome = 'Copied.';
    } catch {
      // A page that a class reaches over plain http has no clipboard.
      this.querySelector('input')?.select();
      this.outcome = 'The link is selected. Press Ctrl+C or ⌘C to copy it.';
    }
  }

  private async replace(): Promise<void> {
    const effect = 'The old link and code stop working, and every device is signed out. Their work is kept.';
    if (!confirm(`Replace the link of ${this.label}? ${effect}`)) return;
    this.link = (await api<RosterStudent>('POST', this.path)).link;
    this.outcome = 'Replaced. Send them this new link.';
  }

  private controls() {
    if (!this.link) return nothing;
    return html`<p class="row">
        <input type="text" readonly aria-label="Personal link of ${this.label}" .value=${this.link} />
        <button class="button" @click=${() => this.copy()}>Copy</button>
        <button class="button" @click=${() => this.act(() => this.replace())}>Replace</button>
      </p>
      <p class="small" role="status">${this.outcome}</p>`;
  }

  override render() {
    return html`${this.controls()} ${problemNotice(this.problem)}`;
  }
}
