// How the pages of assignments write times, points and tries.
import { html } from 'lit';
import { count } from '../../../labs/basics/words';

const TIME = new Intl.DateTimeFormat('en-GB', {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  timeZoneName: 'short',
});

/** In the reader's own time zone, which it names. */
export const timeView = (time: string) => html`<time datetime=${time}>${TIME.format(new Date(time))}</time>`;

export const countTries = (tries: number) => (tries === 1 ? '1 try' : `${tries} tries`);

/** "3 of 5 points". */
export const outOf = (earned: number, points: number) => `${earned} of ${count(points, 'point')}`;
