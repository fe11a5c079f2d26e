// The dashboard's card for the students: where each is, and who is stuck.
import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { StudentRow } from '../../../labs/api/class';
import { lab } from '../../state/lab';
import { count } from '../../../labs/basics/words';
import type { Send } from './controls';

interface RosterControls {
  codesShown: boolean;
  toggleCodes: () => void;
  send: Send;
}

function studentRow(student: StudentRow, { codesShown, send }: RosterControls) {
  const { id, nickname, personalCode, online, lesson, section, steps, stepsDone, stuck } = student;
  const remove = () => {
    if (confirm(`Remove ${nickname} from the class?`)) void send('DELETE', `/students/${id}`);
  };
  return html`<tr>
    <th scope="row">
      <a href="/report/${id}">${nickname}</a>
      ${codesShown ? html`<code>${personalCode}</code>` : nothing}
      ${online ? nothing : html`<span class="small">away</span>`}
    </th>
    <td>${lab.lesson(lesson)?.title ?? 'Not begun'} <span class="small">${section}</span></td>
    <td>
      ${steps > 0 ? `${stepsDone} of ${steps}` : ''}
      ${stuck ? html`<b class="stuck">Stuck: ${stuck}</b>` : nothing}
    </td>
    <td><button class="button quiet" aria-label="Remove ${nickname}" @click=${remove}>Remove</button></td>
  </tr>`;
}

/** "3 in Your machine · 1 in Pinned memory". */
function studentsPerLesson(roster: StudentRow[]): string {
  const counts = lab.lessons.flatMap(({ id, title }) => {
    const { length } = roster.filter(({ lesson }) => lesson === id);
    return length > 0 ? `${length} in ${title}` : [];
  });
  return counts.join(' · ');
}

function studentTable(roster: StudentRow[], controls: RosterControls) {
  if (roster.length === 0) return html`<p class="small">Nobody has joined yet. Show them the code.</p>`;
  const stuckFirst = [...roster.filter(({ stuck }) => stuck), ...roster.filter(({ stuck }) => !stuck)];
  return html`<p class="row small">
      ${studentsPerLesson(roster)}
      <label class="option"
        ><input type="checkbox" @change=${controls.toggleCodes} />Show personal codes</label
      >
    </p>
    <div class="scrolls roster" tabindex="0" role="group" aria-label="Students">
      <table>
        <tr>
          <th scope="col">Who</th>
          <th scope="col">Where</th>
          <th scope="col">Steps</th>
          <td></td>
        </tr>
        ${repeat(
          stuckFirst,
          ({ id }) => id,
          (student) => studentRow(student, controls),
        )}
      </table>
    </div>`;
}

export function rosterCard(roster: StudentRow[], controls: RosterControls) {
  const stuckCount = roster.filter(({ stuck }) => stuck).length;
  return html`<section class="card" aria-labelledby="roster">
    <h2 id="roster">${count(roster.length, 'student')}${stuckCount > 0 ? `, ${stuckCount} stuck` : ''}</h2>
    ${studentTable(roster, controls)}
  </section>`;
}
