import { html } from 'lit';

/** It keeps the keyboard's focus while it is disabled, as Undo must when the last change is undone. */
export function toolButton(label: string, press: () => unknown, disabled = false) {
  const click = () => {
    if (!disabled) press();
  };
  return html`<button type="button" class="button" aria-disabled=${disabled} @click=${click}>
    ${label}
  </button>`;
}
