import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { MAX_ROSTER_BYTES, type RosterImport } from '../../../labs/api/member';
import { formatBytes } from '../../../labs/basics/units';
import { count } from '../../../labs/basics/words';
import { api } from '../../state/api';
import { LabElement } from '../../ui/element';
import { valueOf } from '../../ui/events';
import { fileButton, textOf } from '../../ui/files';
import { problemNotice } from '../../ui/problem-notice';

/** The rest are folded away. */
const NOTES_SHOWN = 6;

const noteList = (notes: string[]) =>
  html`<ul class="plain">
    ${notes.map((note) => html`<li>${note}</li>`)}
  </ul>`;

function notesView({ notes }: RosterImport) {
  const rest = notes.slice(NOTES_SHOWN);
  if (rest.length === 0) return noteList(notes);
  return html`${noteList(notes.slice(0, NOTES_SHOWN))}
    <details>
      <summary>${count(rest.length, 'more note')}</summary>
      ${noteList(rest)}
    </details>`;
}

function sampleTable({ sample }: RosterImport) {
  const rows = sample.map(
    ({ name, studentId, email }) =>
      html`<tr>
        <td>${name}</td>
        <td>${studentId}</td>
        <td>${email}</td>
      </tr>`,
  );
  return html`<table>
    <caption>
      It begins:
    </caption>
    <tr>
      <th scope="col">Name</th>
      <th scope="col">Student ID</th>
      <th scope="col">Email</th>
    </tr>
    ${rows}
  </table>`;
}

/** Takes a roster as a file or a paste. It shows what would change first, since students are removed only one by one. */
@customElement('roster-import')
export class RosterImporter extends LabElement {
  @property({ type: Boolean }) hasStudents = false;
  @state() private isOpen = false;
  @state() private pasted = '';
  @state() private preview?: { source: string; text: string; outcome: RosterImport };
  @state() private imported?: RosterImport;

  private check(source: string, read: () => Promise<string> | string): Promise<void> {
    return this.act(async () => {
      this.preview = undefined;
      this.imported = undefined;
      const text = await read();
      if (new Blob([text]).size > MAX_ROSTER_BYTES)
        throw new Error(`A roster may have ${formatBytes(MAX_ROSTER_BYTES)} at most.`);
      const outcome = await api<RosterImport>('POST', '/class/roster', { text, preview: true });
      this.preview = { source, text, outcome };
    }, '.outcome');
  }

  private confirmImport(text: string): Promise<void> {
    return this.act(async () => {
      this.imported = await api<RosterImport>('POST', '/class/roster', { text });
      this.preview = undefined;
      this.pasted = '';
      this.isOpen = false;
    }, '.outcome');
  }

  private reset(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.preview = undefined;
    this.imported = undefined;
    this.problem = '';
    this.querySelector('button')?.focus();
  }

  private edit(event: Event): void {
    this.pasted = valueOf(event);
    this.preview = undefined;
  }

  private form() {
    if (!this.isOpen) return nothing;
    return html`<p class="small">
        Use a CSV export from Canvas, Moodle, Blackboard, Brightspace, Google or a spreadsheet, or a list with
        a student on each line. Importing again adds and updates, and removes nobody.
      </p>
      <textarea
        rows="4"
        wrap="off"
        spellcheck="false"
        aria-label="Paste a roster"
        placeholder="Paste a roster here"
        .value=${this.pasted}
        @input=${(event: Event) => this.edit(event)}
      ></textarea>
      <p class="row">
        <button class="button" @click=${() => this.check('The paste', () => this.pasted)}>
          Read the paste
        </button>
        ${fileButton('Choose a file', (file) => this.check(file.name, () => textOf(file)))}
      </p>`;
  }

  private previewView() {
    if (!this.preview) return nothing;
    const { source, text, outcome } = this.preview;
    const { added, updated, unchanged } = outcome;
    const importButton = html`<button class="button primary" @click=${() => this.confirmImport(text)}>
      Import
    </button>`;
    return html`<div class="notice outcome" tabindex="-1">
      <p>
        <strong>${source} has ${count(added + updated + unchanged, 'student')}:</strong>
        ${added} to add, ${updated} to update, ${unchanged} unchanged.
      </p>
      ${sampleTable(outcome)} ${notesView(outcome)}
      <p class="row">
        ${added + updated > 0 ? importButton : 'There is nothing to change.'}
        <button class="button quiet" @click=${() => this.reset(false)}>Cancel</button>
      </p>
    </div>`;
  }

  private importedView() {
    if (!this.imported) return nothing;
    const { added, updated, unchanged } = this.imported;
    return html`<div class="notice outcome" tabindex="-1">
      <p><strong>Imported:</strong> ${added} added, ${updated} updated, ${unchanged} unchanged.</p>
      ${notesView(this.imported)}
      <p>The lab sends no email. Save the links as CSV, and send each student only their own.</p>
      <button class="button quiet" @click=${() => this.reset(false)}>Hide</button>
    </div>`;
  }

  override render() {
    const saveLinks = html`<a class="button" href="/api/class/roster?format=csv" download
      >Save all links as CSV</a
    >`;
    return html`<p class="row">
        <button class="button" aria-expanded=${this.isOpen} @click=${() => this.reset(!this.isOpen)}>
          Import a roster
        </button>
        ${this.hasStudents || this.imported ? saveLinks : nothing}
      </p>
      ${this.form()} ${this.previewView()} ${this.importedView()} ${problemNotice(this.problem)}`;
  }
}
