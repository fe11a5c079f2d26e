import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import '../machine-builder/machine-builder';

/** The draft lasts as long as the tab. A machine that is put to use is kept by the server. */
const DRAFT_KEY = 'lanelab-builder';

function saveDraft(draft: string): Promise<void> {
  sessionStorage.setItem(DRAFT_KEY, draft);
  return Promise.resolve();
}

@customElement('build-page')
export class BuildPage extends LabElement {
  override render() {
    return html`<div class="page column">
      <header>
        <h1>Builder</h1>
        <p class="lede">Change any machine, and see what it would do.</p>
      </header>
      <div class="card">
        <machine-builder
          .start=${lab.selected.machine}
          .draft=${sessionStorage.getItem(DRAFT_KEY) ?? undefined}
          .save=${saveDraft}
        ></machine-builder>
      </div>
    </div>`;
  }
}
