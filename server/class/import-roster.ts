// Imports a roster file, and tells the instructor what came of it.
import type { RosterImport } from '../../labs/api/member';
import { count } from '../../labs/basics/words';
import type { Student } from '../store/class-store';
import type { Roster } from './roster';
import { rosterChanges, type Change, type Details } from './roster-changes';
import type { RosterFile } from './roster-file/entry';
import { readRoster } from './roster-file/read-roster';

const SAMPLE_SIZE = 3;
const MAX_NAMED = 20;

export const publicDetails = ({ nickname, studentId, email }: Details) => ({
  name: nickname,
  studentId: studentId ?? undefined,
  email: email ?? undefined,
});

function noteOnColumns({ name, studentId, email }: RosterFile['columns']): string {
  const used = [
    name && `names from “${name}”`,
    studentId && `student IDs from “${studentId}”`,
    email && `email addresses from “${email}”`,
  ].filter(Boolean);
  return used.length > 0 ? `Read ${used.join(', ')}.` : 'Found no headings, so read it as a plain list.';
}

function notesOnAbsent(absent: Student[]): string[] {
  if (absent.length === 0) return [];
  const names = absent.slice(0, MAX_NAMED).map(({ nickname }) => nickname);
  const more = absent.length > MAX_NAMED ? ` and ${count(absent.length - MAX_NAMED, 'other')}` : '';
  return [`Not in this file, but still in the class: ${names.join(', ')}${more}.`];
}

/** A preview makes every check, and changes nothing. */
export function importRoster(roster: Roster, text: string, preview = false): Omit<RosterImport, 'students'> {
  const file = readRoster(text);
  const { changes, absent, notes } = rosterChanges(file.entries, roster.students, roster.removedStudents);
  const total = (kind: Change['kind']) => changes.filter((change) => change.kind === kind).length;
  const added = total('new') + total('restored');
  roster.checkRoomFor(added);
  if (!preview) roster.apply(changes);
  return {
    added,
    updated: total('updated'),
    unchanged: total('unchanged'),
    columns: file.columns,
    sample: changes.slice(0, SAMPLE_SIZE).map(({ details }) => publicDetails(details)),
    absent: absent.map(({ id, nickname }) => ({ id, name: nickname })),
    notes: [noteOnColumns(file.columns), ...notesOnAbsent(absent), ...notes, ...file.notes],
  };
}
