import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import '../machine-builder/machine-builder';

/** The draft lasts as long as the tab. A machine that is put to use is kept by the server. */
const KEY = 'lanelab-builder';

@customElement('build-page')
export class BuildPage extends LabElement {
  override render() {
    const save = (draft: string) => Promise.resolve(sessionStorage.setItem(KEY, draft));
    return html`<div class="page column">
      <header>
        <h1>Builder</h1>
        <p class="lede">Change any machine, and see what it would do.</p>
      </header>
      <div class="card">
        <machine-builder
          .start=${lab.selected.machine}
          .draft=${sessionStorage.getItem(KEY) ?? undefined}
          .save=${save}
        ></machine-builder>
      </div>
    </div>`;
  }
}
