// A field for a due time, which is typed in the instructor's own time zone.
import { html } from 'lit';
import { valueOf } from '../../ui/events';

const MS_PER_MINUTE = 60_000;

/** As a `datetime-local` field holds it. */
export function localTime(time: string | Date): string {
  const date = new Date(time);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * MS_PER_MINUTE);
  return shifted.toISOString().slice(0, 'YYYY-MM-DDThh:mm'.length);
}

export const isoTime = (local: string) => new Date(local).toISOString();

export function dueField(label: string, local: string, onInput: (local: string) => void) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return html`<label class="field">
    <span>${label} <span class="small">${timeZone} time</span></span>
    <input
      type="datetime-local"
      step="any"
      required
      min="2000-01-01T00:00"
      max="2999-12-31T23:59"
      .value=${local}
      @input=${(event: Event) => onInput(valueOf(event))}
    />
  </label>`;
}
