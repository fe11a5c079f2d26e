import { html } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { lab } from '../../state/lab';
import { TipElement } from './tip-element';

@customElement('lab-term')
export class LabTerm extends TipElement {
  @property() term = '';
  private words?: Node[];

  override connectedCallback(): void {
    // The compiler wrote the term's words as children, and they have to move inside the anchor.
    if (!this.words) {
      this.words = [...this.childNodes];
      this.replaceChildren();
    }
    super.connectedCallback();
  }

  override render() {
    const entry = lab.course.glossary.find(({ id }) => id === this.term);
    return this.withTip(
      'term',
      this.words,
      () => html`<b>${entry?.term}</b><span>${entry?.definition}</span>`,
    );
  }
}
