import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Term } from '../../../labs/api';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { count } from '../../../labs/basics/words';
import { valueOf } from '../../ui/events';
import './glossary-page.css';

function termView({ id, term, definition, lesson }: Term) {
  const taughtIn = lab.lesson(lesson);
  return html`<div id=${id}>
    <dt>${term}</dt>
    <dd>
      ${definition}
      ${taughtIn ? html`<a class="small" href="/lessons/${taughtIn.id}">Lesson: ${taughtIn.title}</a>` : nothing}
    </dd>
  </div>`;
}

@customElement('glossary-page')
export class GlossaryPage extends LabElement {
  @state() private query = '';

  override render() {
    const sought = this.query.trim().toLowerCase();
    const terms = lab.course.glossary.filter(({ term, definition }) =>
      `${term} ${definition}`.toLowerCase().includes(sought),
    );
    const status = terms.length > 0 ? count(terms.length, 'term') : `No term mentions “${this.query}”.`;
    return html`<div class="page">
      <h1>Glossary</h1>
      <p class="row">
        <input
          type="search"
          aria-label="Search the glossary"
          placeholder="Search"
          @input=${(event: Event) => (this.query = valueOf(event))}
        />
        <span class="small" role="status">${status}</span>
      </p>
      ${terms.length > 0 ? html`<dl>${terms.map(termView)}</dl>` : nothing}
    </div>`;
  }
}
