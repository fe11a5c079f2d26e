// The dashboard's card for the students: who is in the class, where each is, and who is stuck.
import { html } from 'lit';
import type { StudentRow } from '../../../labs/api/class';
import { count } from '../../../labs/basics/words';
import './roster-import';
import './roster.css';
import './student-table';
import type { RosterControls } from './student-table';

function students(roster: StudentRow[], controls: RosterControls) {
  if (roster.length === 0)
    return html`<p class="small">Nobody has joined yet. Show them the code, or import a roster.</p>`;
  return html`<student-table .roster=${roster} .controls=${controls}></student-table>`;
}

export function rosterCard(roster: StudentRow[], controls: RosterControls) {
  const stuckCount = roster.filter(({ stuck }) => stuck).length;
  return html`<section class="card" aria-labelledby="roster">
    <h2 id="roster" tabindex="-1">
      ${count(roster.length, 'student')}${stuckCount > 0 ? `, ${stuckCount} stuck` : ''}
    </h2>
    <roster-import .hasStudents=${roster.length > 0}></roster-import>
    ${students(roster, controls)}
  </section>`;
}
