import { html, nothing } from 'lit';
import { messageOf } from '../../labs/basics/errors';

/** Shows an error or a sentence. Anything falsy shows nothing. */
export function problemNotice(problem: unknown) {
  if (!problem) return nothing;
  return html`<div class="notice fault" role="alert"><p class="lines">${messageOf(problem)}</p></div>`;
}
