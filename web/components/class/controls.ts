// What the dashboard's cards share.
import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Dashboard } from '../../../labs/api/class';

/** Sends a request to a route under /api/class, and then refreshes the dashboard. */
export type Send = (method: string, path: string, body?: object) => Promise<void>;

export function settingBox(
  { settings }: Dashboard,
  name: 'paused' | 'closed' | 'recording' | 'programsOnGpus',
  label: string,
  send: Send,
) {
  const toggle = () => send('PATCH', '', { [name]: !settings[name] });
  return html`<label class="option"
    ><input type="checkbox" .checked=${live(settings[name])} @change=${toggle} />${label}</label
  >`;
}
