import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { lab } from '../../state/lab';
import { readFromTab, writeToTab } from '../../state/tab-storage';
import { LabElement } from '../../ui/element';
import '../machine-builder/machine-builder';

/** The draft lasts as long as the tab. A machine that is put to use is kept by the server. */
const DRAFT_KEY = 'builder';

function saveDraft(draft: string): Promise<void> {
  if (writeToTab(DRAFT_KEY, draft)) return Promise.resolve();
  return Promise.reject(
    new Error('The browser keeps nothing for this tab. Use “Save as YAML” before you leave.'),
  );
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
          .draft=${readFromTab(DRAFT_KEY)}
          .historyKey=${DRAFT_KEY}
          .save=${saveDraft}
        ></machine-builder>
      </div>
    </div>`;
  }
}
