import { SignalWatcher } from '@lit-labs/signals';
import { LitElement } from 'lit';
import { state } from 'lit/decorators.js';
import { messageOf } from '../../labs/basics/errors';
import { connection } from '../state/connection';

const TEXT_FIELDS = 'input, textarea, [contenteditable]';

/**
 * Renders into the page itself, so that prose styles, labels and ids work across components. It renders again when
 * any shared state that it read last time has changed.
 */
export class LabElement extends SignalWatcher(LitElement) {
  /** Why the learner's last request here failed. */
  @state() protected problem = '';
  private acting = false;
  private stopWatching?: () => void;

  /** For a failure outside `act`, such as that of cancelling what `act` is still waiting for. */
  protected readonly showProblem = (error: unknown) => (this.problem = messageOf(error));

  override connectedCallback(): void {
    super.connectedCallback();
    // What failed in an outage need not fail after it.
    this.stopWatching = connection.onBack(() => (this.problem = ''));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stopWatching?.();
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Ignores a second press while the first is under way. Then `focus` takes over from a button that has gone. */
  protected async act(request: () => Promise<void>, focus?: string): Promise<void> {
    if (this.acting) return;
    this.acting = true;
    this.problem = '';
    const focusedAtStart = document.activeElement;
    try {
      await request();
      await this.updateComplete;
      // Someone who has gone on to type elsewhere would lose their keys.
      const focused = document.activeElement;
      const isTyping = focused !== focusedAtStart && focused?.matches(TEXT_FIELDS);
      if (focus && !isTyping) this.querySelector<HTMLElement>(focus)?.focus();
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
