import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { lab } from '../../state/lab';
import { valueOf } from '../../ui/events';

/** The lesson in the address, or else the first of the day. */
export const firstLesson = () =>
  new URLSearchParams(location.search).get('lesson') ?? lab.me?.today?.lessons[0] ?? lab.lessons[0]?.id ?? '';

/** So that a reload comes back to the same place. */
export function keepInAddress(place: Record<string, string>): void {
  history.replaceState(history.state, '', `?${new URLSearchParams(place).toString()}`);
}

export function lessonMenu(chosen: string, choose: (id: string) => void) {
  const option = ({ id, title }: { id: string; title: string }) =>
    html`<option value=${id} .selected=${live(id === chosen)}>${title}</option>`;
  return html`<select aria-label="Lesson" @change=${(event: Event) => choose(valueOf(event))}>
    ${lab.lesson(chosen) ? nothing : option({ id: chosen, title: 'Choose a lesson' })}
    ${lab.course.modules.map(
      ({ title, lessons }) => html`<optgroup label=${title}>${lessons.map(option)}</optgroup>`,
    )}
  </select>`;
}
