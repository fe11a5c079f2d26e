import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { clamp } from '../../../labs/basics/lists';
import { LabElement } from '../../ui/element';
import './tips.css';

const MARGIN = 8;
let tipsMade = 0;

/** A word or number in a sentence that says more when it is hovered, focused or tapped. */
export abstract class TipElement extends LabElement {
  @state() private open = false;
  private readonly tipId = `tip-${++tipsMade}`;

  constructor() {
    super();
    const show = (open: boolean) => () => (this.open = open);
    for (const name of ['mouseenter', 'focusin', 'click']) this.addEventListener(name, show(true));
    for (const name of ['mouseleave', 'focusout']) this.addEventListener(name, show(false));
    this.addEventListener('keydown', ({ key }) => {
      if (key === 'Escape') this.open = false;
    });
  }

  protected withTip(className: string, label: unknown, tip: () => TemplateResult) {
    const described = this.open ? this.tipId : nothing;
    // No space may stand between these, or it would show before the punctuation that follows.
    // prettier-ignore
    return html`<span class="anchor ${className}" tabindex="0" aria-describedby=${described}>${label}</span>${
      this.open ? html`<span class="tip" role="tooltip" id=${this.tipId}>${tip()}</span>` : nothing}`;
  }

  /** Moves an open tip under its anchor, or above it where there is no room, and keeps it on the screen. */
  protected override updated(): void {
    const tip = this.querySelector<HTMLElement>('.tip');
    const anchor = this.querySelector('.anchor')?.getBoundingClientRect();
    if (!tip || !anchor) return;
    tip.style.translate = '';
    const { left, top, width, height } = tip.getBoundingClientRect();
    const x = clamp(
      anchor.left + (anchor.width - width) / 2,
      MARGIN,
      document.documentElement.clientWidth - width - MARGIN,
    );
    const y = anchor.bottom + height + MARGIN < innerHeight ? anchor.bottom : anchor.top - height;
    tip.style.translate = `${x - left}px ${y - top}px`;
  }
}
