import { html } from 'lit';
import { lab } from '../../state/lab';
import { valueOf } from '../../ui/events';

/** The lesson in the address, or else the first of the day. */
export const firstLesson = () =>
  new URLSearchParams(location.search).get('lesson') ?? lab.me?.today?.lessons[0] ?? lab.lessons[0]?.id ?? '';

export function lessonMenu(chosen: string, choose: (id: string) => void) {
  const change = (event: Event) => {
    history.replaceState(null, '', `?lesson=${valueOf(event)}`);
    choose(valueOf(event));
  };
  return html`<select aria-label="Lesson" @change=${change}>
    ${lab.course.modules.map(
      ({ title, lessons }) =>
        html`<optgroup label=${title}>
          ${lessons.map(({ id, title }) => html`<option value=${id} .selected=${id === chosen}>${title}</option>`)}
        </optgroup>`,
    )}
  </select>`;
}
