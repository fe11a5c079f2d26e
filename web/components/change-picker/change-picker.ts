import { html, nothing } from 'lit';
import type { Machine } from '../../../labs/machine/schema';

import './change-picker.css';

/** A box for each change that a machine's description offers. */
export function changePicker({ changes }: Machine, picked: string[], set: (changes: string[]) => void) {
  if (!changes) return nothing;
  const toggle = (id: string) =>
    set(picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id]);
  return html`<fieldset class="changes">
    <legend>Change the machine first</legend>
    ${Object.entries(changes).map(
      ([id, { summary }]) =>
        html`<label class="option"
          ><input type="checkbox" .checked=${picked.includes(id)} @change=${() => toggle(id)} />
          ${summary}</label
        >`,
    )}
  </fieldset>`;
}
