import { describe, expect, it } from 'vitest';
import { range } from '../../labs/basics/lists';
import { seededRandom } from '../../labs/simulator/random';
import { cleanName, nameKey } from '../../server/basics/names';
import { importRoster } from '../../server/class/import-roster';
import { Roster } from '../../server/class/roster';
import { ClassStore } from '../../server/store/class-store';
import { Database } from '../../server/store/database';
import { scratchFolder } from '../support/lab';

function newClass(...rows) {
  const store = new ClassStore(Database.open(scratchFolder()));
  const roster = new Roster(store);
  const load = (...lines) => importRoster(roster, ['Name,ID,Email', ...lines].join('\n'));
  if (rows.length > 0) load(...rows);
  return {
    store,
    roster,
    load,
    join: (nickname) => roster.join(roster.codes.link, nickname, 'here', false),
    rows: () => roster.students.map(({ nickname, studentId, email }) => [nickname, studentId, email].join()),
  };
}

describe('importing a roster again', () => {
  it.each([
    ['a new name', ['Ada,1,'], ['Ada King,1,'], ['Ada King,1,']],
    ['a new address', ['Ada,1,a@x.org'], ['Ada,1,b@x.org'], ['Ada,1,b@x.org']],
    ['a new ID', ['Ada,1,a@x.org'], ['Ada,2,A@x.org'], ['Ada,2,A@x.org']],
    ['IDs for a list of names', ['Ada,,'], ['Ada,1,'], ['Ada,1,']],
    ['names for a list of addresses', [',,a@x.org'], ['Ada,,a@x.org'], ['Ada,,a@x.org']],
    ['fewer columns', ['Ada,1,a@x.org'], [',,a@x.org'], ['Ada,1,a@x.org']],
    ['zeros that a spreadsheet dropped', ['Ada,007,'], ['Ada,7,'], ['Ada,007,']],
    ['digits that a spreadsheet grouped', ['Ada,1234,'], ['Ada,"1,234",'], ['Ada,1234,']],
    ['zeros that are back', ['Ada,7,'], ['Ada,007,'], ['Ada,007,']],
    ['someone else, whose ID has no zeros', ['Ada,007,'], ['Zoë,7,'], ['Ada,007,', 'Zoë,7,']],
    [
      'namesakes in another order',
      ['Ada,1,', 'Ada,2,'],
      ['Ada,2,b@x.org', 'Ada,1,'],
      ['Ada,1,', 'Ada,2,b@x.org'],
    ],
    ['namesakes with nothing else', ['Ada,,', 'Ada,,'], ['Ada,,', 'Ada,,'], ['Ada,,', 'Ada,,']],
    ['a namesake from another section', ['Ada,1,'], ['Ada,2,'], ['Ada,1,', 'Ada,2,']],
    ['swapped addresses', ['A,1,a@x', 'B,2,b@x'], ['A,1,b@x', 'B,2,a@x'], ['A,1,b@x', 'B,2,a@x']],
  ])('with %s', (_, first, second, expected) => {
    const { roster, load, rows } = newClass(...first);
    const codes = roster.students.map(({ code }) => code);
    load(...second);
    expect(rows()).toEqual(expected);
    expect(roster.students.map(({ code }) => code).slice(0, codes.length)).toEqual(codes);
  });

  it.each([
    [['A,1,', 'B,2,', 'C,3,'], ['A,7,', 'B,8,', 'C,9,'], 'they would be added twice'],
    [['A,1,a@x', 'B,2,b@x'], ['C,3,', 'A,1,b@x'], /^Line 3: The ID 1 is one student’s/],
    [['Ada,1,', 'Ada,2,'], ['Ada,,a@x'], /^Line 2: The class has more than one Ada/],
    [['Ada,1,', 'Zoë,2,'], ['Grace,1,', 'Ada,2,', 'Zoë,3,'], /^Line 2: Grace has the ID 1.*row numbers/],
  ])('refuses a file that would mix students up (%#)', (first, second, cause) => {
    const { load, rows } = newClass(...first);
    expect(() => load(...second)).toThrow(cause);
    expect(rows()).toEqual(first);
  });

  it('gives nobody a nickname’s work if it could be either namesake’s, or its holder was removed', async () => {
    const { roster, load, join } = newClass();
    const codes = [await join('Ada'), await join('Zoë')];
    roster.remove(roster.holderOf(codes[1]));
    expect(load('Ada,1,', 'Ada,2,', 'Zoë,3,')).toMatchObject({ added: 3, absent: [{ name: 'Ada' }] });
    expect(roster.students.filter(({ listed, code }) => listed && codes.includes(code))).toEqual([]);
  });

  it('changes nothing if the database fails half-way', () => {
    const { store, load, rows } = newClass('Ada,1,');
    store.add = () => {
      throw new Error('The disk is full.');
    };
    expect(() => load('Ada King,1,', 'Zoë,2,')).toThrow('The disk is full.');
    expect(rows()).toEqual(['Ada,1,']);
    expect(store.students()).toMatchObject([{ nickname: 'Ada' }]);
  });

  it('keeps one link and one number for each person, through seeded imports and removals', () => {
    const random = seededRandom(1);
    const { store, roster, load } = newClass();
    const firstSeen = new Map();
    for (const round of range(40)) {
      const people = range(20).filter((person) => person === round % 20 || random() < 0.4);
      const lines = people.map((person) => `Name ${Math.floor(random() * 9)},0${person},p${person}@x.org`);
      load(...lines.sort(() => random() - 0.5));
      expect(load(...lines)).toMatchObject({ added: 0, updated: 0, unchanged: lines.length });
      for (const { studentId, id, code, number } of roster.students) {
        if (!firstSeen.has(studentId)) firstSeen.set(studentId, { id, code, number });
        expect({ id, code, number }).toEqual(firstSeen.get(studentId));
      }
      for (const student of roster.students.filter(() => random() < 0.2)) roster.remove(student);
      expect(new Roster(store).students).toEqual(roster.students);
    }
  });
});

describe('a name', () => {
  const UNSEEN = range(0xe1000)
    .map((point) => String.fromCodePoint(point))
    .filter((character) => /[\p{DI}\p{Z}\u2800]/u.test(character));

  it('is no name, and no other name, by any character that cannot be seen', () => {
    expect(UNSEEN.filter((unseen) => cleanName(`${unseen}\u0301${unseen}`))).toEqual([]);
    expect(UNSEEN.filter((unseen) => cleanName(unseen) || nameKey(`A${unseen}da`) !== 'ada')).toEqual([]);
  });

  it.each([
    'علی\u200Cرضا',
    'ශ්\u200Dරී',
    'അവന്\u200D',
    '👩🏽\u200D💻',
    '❤\uFE0F',
    '1\uFE0F\u20E3',
    '🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}',
    '葛\u{E0100}城',
    '민준',
    'अनुष्का',
    '⠁⠙⠁',
  ])('keeps what a script or an emoji needs (%#)', (name) => expect(cleanName(name)).toBe(name));
});
