import { html, LitElement, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { messageOf } from '../../labs/basics/errors';
import { onChange } from '../state/changes';

export const problemNotice = (problem: unknown) =>
  problem
    ? html`<div class="notice fault" role="alert"><p class="lines">${messageOf(problem)}</p></div>`
    : nothing;

/** Renders into the page itself, so that prose styles, labels and ids work across components. */
export class LabElement extends LitElement {
  /** Why the learner's last action here failed. */
  @state() protected problem = '';
  private acting = false;
  private stopWatching?: () => void;

  /** For a failure outside `act`, such as that of cancelling what `act` is still waiting for. */
  protected readonly complain = (error: unknown) => (this.problem = messageOf(error));

  override connectedCallback(): void {
    super.connectedCallback();
    this.stopWatching = onChange(() => this.requestUpdate());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stopWatching?.();
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Ignores a second press while the first is under way. Then `focus` takes over from a button that has gone. */
  protected async act(action: () => Promise<void>, focus?: string): Promise<void> {
    if (this.acting) return;
    this.acting = true;
    this.problem = '';
    try {
      await action();
      await this.updateComplete;
      if (focus) this.querySelector<HTMLElement>(focus)?.focus();
    } catch (error) {
      this.problem = messageOf(error);
    } finally {
      this.acting = false;
    }
  }

  protected emit(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
