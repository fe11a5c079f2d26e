import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { StudentRow } from '../../../labs/api/class';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { valueOf } from '../../ui/events';
import type { Send } from './controls';
import './personal-link';

export interface RosterControls {
  codesShown: boolean;
  toggleCodes: () => void;
  send: Send;
}

/** A shorter list is read at a glance. */
const SEARCH_FROM = 8;

/** "3 in Your machine · 1 in Pinned memory". */
function studentsPerLesson(roster: StudentRow[]): string {
  const counts = lab.lessons.flatMap(({ id, title }) => {
    const { length } = roster.filter(({ lesson }) => lesson === id);
    return length > 0 ? `${length} in ${title}` : [];
  });
  return counts.join(' · ');
}

/** So that "zoe" finds Zoë. */
const searchable = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

function matches({ nickname, studentId, email }: StudentRow, search: string): boolean {
  const details = searchable([nickname, studentId, email].join(' '));
  return searchable(search)
    .split(/[\s,]+/)
    .every((word) => details.includes(word));
}

/** Two students may share a name. */
function fullLabel({ nickname, studentId, email }: StudentRow): string {
  const known = studentId ?? email;
  return known ? `${nickname} (${known})` : nickname;
}

/** The students, with those who are stuck first. */
@customElement('student-table')
export class StudentTable extends LabElement {
  @property({ attribute: false }) roster: StudentRow[] = [];
  @property({ attribute: false }) controls?: RosterControls;
  @state() private search = '';
  /** The id of the student whose link is on show. */
  @state() private linkShown?: string;

  private async removeStudent(student: StudentRow): Promise<void> {
    if (!confirm(`Remove ${fullLabel(student)} from the class? Their work is kept.`)) return;
    await this.controls?.send('DELETE', `/students/${student.id}`);
    // The button has gone with its row.
    document.getElementById('roster')?.focus({ preventScroll: true });
  }

  private linkRow(student: StudentRow) {
    if (this.linkShown !== student.id) return nothing;
    return html`<tr>
      <td colspan="4"><personal-link .student=${student.id} .label=${fullLabel(student)}></personal-link></td>
    </tr>`;
  }

  private studentRow(student: StudentRow) {
    const { id, nickname, studentId, email, personalCode, online, lesson, section, steps, stepsDone, stuck } =
      student;
    const isLinkShown = this.linkShown === id;
    const asides = [studentId ?? (email !== nickname && email), !online && 'away'].filter(Boolean);
    return html`<tr>
        <th scope="row">
          <a href="/report/${id}">${nickname}</a>
          ${this.controls?.codesShown ? html`<code>${personalCode}</code>` : nothing}
          <span class="small">${asides.join(' · ')}</span>
        </th>
        <td>${lab.lesson(lesson)?.title ?? lesson ?? 'Not begun'} <span class="small">${section}</span></td>
        <td>
          ${steps > 0 ? `${stepsDone} of ${steps}` : ''}
          ${stuck ? html`<b class="stuck">Stuck: ${stuck}</b>` : nothing}
        </td>
        <td class="actions">
          <button
            class="button quiet"
            aria-label="Link for ${fullLabel(student)}"
            aria-expanded=${isLinkShown}
            @click=${() => (this.linkShown = isLinkShown ? undefined : id)}
          >
            Link
          </button>
          <button
            class="button quiet"
            aria-label="Remove ${fullLabel(student)}"
            @click=${() => this.removeStudent(student)}
          >
            Remove
          </button>
        </td>
      </tr>
      ${this.linkRow(student)}`;
  }

  private searchBox(found: number) {
    if (this.roster.length < SEARCH_FROM && !this.search) return nothing;
    return html`<p class="row">
      <input
        type="search"
        aria-label="Find a student"
        placeholder="Find by name, ID or email"
        @input=${(event: Event) => (this.search = valueOf(event))}
      />
      <span class="small" role="status">${this.search ? `${found} of ${this.roster.length} found` : ''}</span>
    </p>`;
  }

  override render() {
    const found = this.roster.filter((student) => matches(student, this.search));
    const stuckFirst = [...found.filter(({ stuck }) => stuck), ...found.filter(({ stuck }) => !stuck)];
    return html`<p class="row small">
        ${studentsPerLesson(this.roster)}
        <label class="option"
          ><input
            type="checkbox"
            .checked=${this.controls?.codesShown ?? false}
            @change=${this.controls?.toggleCodes}
          />Show personal codes</label
        >
      </p>
      ${this.searchBox(found.length)}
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
            (student) => this.studentRow(student),
          )}
        </table>
      </div>`;
  }
}
