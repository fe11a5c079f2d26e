// Works out who in a roster file is already in the class, and so what importing it would change.
import { InputError } from '../../labs/basics/errors';
import { nameKey } from '../basics/names';
import type { Student } from '../store/class-store';
import { labelOf, type Entry } from './roster-file/entry';
import { badLine } from './roster-file/rows';

export type Details = Pick<Student, 'nickname' | 'studentId' | 'email'>;

export interface Change {
  kind: 'new' | 'restored' | 'updated' | 'unchanged';
  details: Details;
  /** Missing if they are new. */
  student?: Student;
}

export interface RosterChanges {
  changes: Change[];
  /** Those who are in the class, and not in the file. */
  absent: Student[];
  notes: string[];
}

/** So many namesakes with other IDs are no coincidence: the file numbers the same people another way. */
const TOO_MANY_NAMESAKES = 3;

type Key = string | null | undefined;

const lowerCase = (value: Key) => value?.toLowerCase();
/** A spreadsheet takes an ID for a number, drops its leading zeros, and may group its digits. */
const asNumber = (id: Key) =>
  id && /^[\d ,.]+$/.test(id) ? id.replace(/\D/g, '').replace(/^0+(?=\d)/, '') : id;
const differ = (one: Key, other: Key) => Boolean(one && other && lowerCase(one) !== lowerCase(other));
const contradicts = (entry: Entry, student: Student) =>
  differ(entry.studentId, student.studentId) || differ(entry.email, student.email);

function groupBy<Item>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key) groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
}

/** Pairs entries with students, by the surest sign first. Nobody is paired twice. */
class Pairs {
  readonly studentOf = new Map<Entry, Student>();
  readonly paired = new Set<Student>();

  constructor(private readonly entries: Entry[]) {}

  pairBy(
    students: Student[],
    keyOfEntry: (entry: Entry) => Key,
    keyOfStudent: (student: Student) => Key,
    fits: (entry: Entry, student: Student) => boolean = () => true,
  ): void {
    const groups = groupBy(students, keyOfStudent);
    for (const entry of this.entries.filter((candidate) => !this.studentOf.has(candidate))) {
      const candidates = groups.get(keyOfEntry(entry));
      const student = candidates?.find((other) => !this.paired.has(other) && fits(entry, other));
      if (!student) continue;
      this.studentOf.set(entry, student);
      this.paired.add(student);
    }
  }
}

const entryName = (entry: Entry) => nameKey(labelOf(entry));
const studentName = ({ nickname }: Student) => nameKey(nickname);

/** Namesakes' order in a file of another kind says nothing, and a wrong guess would mail one the other's link. */
function checkNamesakes(entries: Entry[], students: Student[], pairs: Pairs): void {
  const unpaired = students.filter((student) => student.listed && !pairs.paired.has(student));
  const identified = groupBy(
    unpaired.filter(({ studentId, email }) => studentId ?? email),
    studentName,
  );
  for (const entry of entries) {
    if (pairs.studentOf.has(entry) || !(entry.studentId ?? entry.email)) continue;
    const candidates =
      identified.get(entryName(entry))?.filter((student) => !contradicts(entry, student)) ?? [];
    if (candidates.length > 1)
      throw badLine(
        entry.line,
        `The class has more than one ${labelOf(entry)}, and this could be any of them. Add the ID or the address that the class already has.`,
      );
  }
}

function pairUp(entries: Entry[], students: Student[], removed: Student[]): Pairs {
  const pairs = new Pairs(entries);
  // Someone who took a student's name as a nickname, and was removed for it, must not come back as that student.
  const listed = [...students, ...removed].filter((student) => student.listed);
  const exactId = ({ studentId }: Entry | Student) => lowerCase(studentId);
  const email = (someone: Entry | Student) => lowerCase(someone.email);
  const looseId = ({ studentId }: Entry | Student) => asNumber(studentId);
  const sameName = (entry: Entry, student: Student) =>
    !entry.name || entryName(entry) === studentName(student);
  pairs.pairBy(listed, exactId, exactId);
  pairs.pairBy(listed, email, email);
  pairs.pairBy(listed, looseId, looseId, sameName);
  checkNamesakes(entries, students, pairs);
  pairs.pairBy(listed, entryName, studentName, (entry, student) => !contradicts(entry, student));

  const byNickname = students.filter((student) => !student.listed);
  const namesakes = groupBy(entries, entryName);
  pairs.pairBy(byNickname, entryName, studentName, (entry) => namesakes.get(entryName(entry))?.length === 1);
  pairs.pairBy(byNickname, email, studentName);
  pairs.pairBy(byNickname, exactId, studentName);
  return pairs;
}

/** What the file leaves out stays as it was. */
function detailsOf(entry: Entry, student?: Student): Details {
  const isRewritten =
    asNumber(student?.studentId) === asNumber(entry.studentId) && !entry.studentId?.startsWith('0');
  const studentId = isRewritten ? undefined : entry.studentId;
  return {
    nickname: entry.name ?? student?.nickname ?? labelOf(entry),
    studentId: studentId ?? student?.studentId ?? null,
    email: entry.email ?? student?.email ?? null,
  };
}

function kindOf(details: Details, student: Student | undefined, removed: Student[]): Change['kind'] {
  if (!student) return 'new';
  if (removed.includes(student)) return 'restored';
  const fields = ['nickname', 'studentId', 'email'] as const;
  return student.listed && fields.every((field) => details[field] === student[field])
    ? 'unchanged'
    : 'updated';
}

function checkAddresses(entries: Entry[], absent: Student[]): void {
  const owners = groupBy(absent, ({ email }) => lowerCase(email));
  for (const { line, email, studentId } of entries) {
    const [owner] = owners.get(lowerCase(email)) ?? [];
    if (owner)
      throw badLine(
        line,
        `The ID ${studentId} is one student’s, and the address ${email} is another’s, ${owner.nickname}. Correct the line, or remove one of them from the class.`,
      );
  }
}

/** Row numbers under the heading "ID" shift when a row is added, which would hand each student's work to the next. */
function checkIdsAreStable({ studentOf }: Pairs): void {
  const wordsOf = (name: string) => name.split(' ').map(nameKey);
  const strangers = [...studentOf].filter(([{ name, email }, student]) => {
    if (!name || !student.listed || [student.studentId, student.email].includes(student.nickname))
      return false;
    if (email && lowerCase(email) === lowerCase(student.email)) return false;
    if (nameKey(name) === studentName(student)) return false;
    return !wordsOf(name).some((word) => wordsOf(student.nickname).includes(word));
  });
  const [first, second] = strangers;
  if (!first || !second) return;
  const [entry, student] = first;
  throw badLine(
    entry.line,
    `${entry.name} has the ID ${entry.studentId}, which in the class is that of ${student.nickname}, and ${strangers.length} lines are like that. If the IDs are only row numbers, delete that column. If not, import those lines one at a time.`,
  );
}

function noteOn({ kind, details, student }: Change): string | undefined {
  const { nickname, studentId } = details;
  if (kind === 'restored') return `${nickname} had been removed, and is back with the same link and work.`;
  if (student && !student.listed)
    return `${nickname} had joined by nickname, and keeps that link and work. If that was someone else, replace the link.`;
  if (student && differ(studentId, student.studentId))
    return `The ID of ${nickname} changes from ${student.studentId} to ${studentId}.`;
  if (student && nameKey(nickname) !== studentName(student)) return `${student.nickname} is now ${nickname}.`;
  return undefined;
}

/** For new students who have the name of someone who is in the class and not in the file. */
function notesOnNamesakes(newcomers: Entry[], absent: Student[]): string[] {
  const absentByName = groupBy(absent, studentName);
  const clashes = newcomers.filter((entry) => absentByName.has(entryName(entry)));
  const renumbered = clashes.filter((entry) =>
    absentByName.get(entryName(entry))?.some(({ listed }) => listed),
  );
  if (renumbered.length >= TOO_MANY_NAMESAKES && renumbered.length > newcomers.length / 2)
    throw new InputError(
      'bad-roster',
      `The class already has ${renumbered.length} of these names, such as ${renumbered.map(labelOf)[0]}, with other IDs or addresses, so they would be added twice. Use the same kind of export as before, or delete the column that differs. Nothing was imported.`,
    );
  return clashes.map(
    (entry) =>
      `${labelOf(entry)}, on line ${entry.line}, counts as a new student, though the class has someone of that name. If they are one person, remove one of the two.`,
  );
}

function notesOnSharedNames(entries: Entry[], pairs: Pairs): string[] {
  const isKnownOnlyByName = (entry: Entry) => {
    const { studentId, email } = pairs.studentOf.get(entry) ?? entry;
    return !studentId && !email;
  };
  const groups = [...groupBy(entries.filter(isKnownOnlyByName), entryName).values()];
  return groups
    .filter((group) => group.length > 1)
    .map((group) => {
      const lines = new Intl.ListFormat('en-GB').format(group.map(({ line }) => `${line}`));
      return `${group.map(labelOf)[0]} is on lines ${lines}. They count as different students, told apart by their order.`;
    });
}

export function rosterChanges(entries: Entry[], students: Student[], removed: Student[]): RosterChanges {
  const pairs = pairUp(entries, students, removed);
  const absent = students.filter((student) => !pairs.paired.has(student));
  checkIdsAreStable(pairs);
  checkAddresses(entries, absent);
  const changes = entries.map((entry) => {
    const student = pairs.studentOf.get(entry);
    const details = detailsOf(entry, student);
    return { kind: kindOf(details, student, removed), details, student };
  });
  const newcomers = entries.filter((entry) => !pairs.studentOf.has(entry));
  const notes = [
    ...changes.flatMap((change) => noteOn(change) ?? []),
    ...notesOnNamesakes(newcomers, absent),
    ...notesOnSharedNames(entries, pairs),
  ];
  return { changes, absent, notes };
}
