import { html, type TemplateResult } from 'lit';
import { until } from 'lit/directives/until.js';
import { loadCode } from '../state/load-code';
import { problemNotice } from './problem-notice';

/** Shows content that holds a large component, once `load` has brought the code that defines its tag. */
export function onDemand(tag: string, load: () => Promise<unknown>, content: TemplateResult) {
  // The content always goes through `until`, or the component would be made afresh and lose its state.
  return until(
    customElements.get(tag) ? content : loadCode(tag, load).then(() => content, problemNotice),
    html`<p class="small">Loading…</p>`,
  );
}
