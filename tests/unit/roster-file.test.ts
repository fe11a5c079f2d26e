import { stringify } from 'csv-stringify/sync';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../labs/basics/errors';
import { range } from '../../labs/basics/lists';
import { seededRandom } from '../../labs/simulator/random';
import { readRoster } from '../../server/class/roster-file/read-roster';

const lines = (...rows) => `${rows.join('\r\n')}\r\n`;
const studentsIn = (text) =>
  readRoster(text).entries.map(({ name, studentId, email }) => [name, studentId, email].join('|'));

const BOTH = ['Ada Byron|007|ada@example.org', 'Zoë van Dijk|042|zoe@example.org'];
const WITHOUT_IDS = ['Ada Byron||ada@example.org', 'Zoë van Dijk||zoe@example.org'];
const WITHOUT_EMAILS = ['Ada Byron|007|', 'Zoë van Dijk|042|'];
const NAMES = ['Ada Byron||', 'Zoë van Dijk||'];
const EMAILS = ['||ada@example.org', '||zoe@example.org'];

const CANVAS = lines(
  'Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501),Current Score',
  ',,,,,Manual Posting,',
  '    Points Possible,,,,,10.00,(read only)',
  '"Byron, Ada",9001,007,ada@example.org,GPU 101,9.00,90',
  '"van Dijk, Zoë",9002,042,zoe@example.org,GPU 101,,',
  '"Student, Test",9003,,5f2a9c0d7e,GPU 101,,',
);

describe('a roster as it is exported', () => {
  it.each([
    ['Canvas', CANVAS, BOTH],
    ['Canvas, with logins that are no addresses', CANVAS.replaceAll('@example.org', ''), WITHOUT_EMAILS],
    [
      'Canvas, for a teacher who may not see SIS IDs',
      lines('Student,ID,SIS User ID', '"Byron, Ada",007,', '"van Dijk, Zoë",042,'),
      WITHOUT_EMAILS,
    ],
    [
      'Moodle’s participants',
      lines(
        '\uFEFF"First name","Last name","ID number","Email address",Groups',
        'Ada,Byron,007,ada@example.org,"A, B"',
        'Zoë,"van Dijk",042,zoe@example.org,',
      ),
      BOTH,
    ],
    [
      'Moodle’s grades, with no ID numbers',
      lines(
        '"First name",Surname,"ID number",Institution,"Email address","Course total (Real)"',
        'Ada,Byron,,,ada@example.org,-',
        'Zoë,"van Dijk",,,zoe@example.org,56.00',
      ),
      WITHOUT_IDS,
    ],
    [
      'Blackboard, with tabs',
      lines(
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: 10, Score] |41"',
        '"Byron"\t"Ada"\t"abyron"\t"007"\t"9,5"',
        '"van Dijk"\t"Zoë"\t"zdijk"\t"042"\t""',
        '"Hopper_PreviewUser"\t"Grace"\t"gh_previewuser"\t""\t""',
      ),
      WITHOUT_EMAILS,
    ],
    [
      'Blackboard, with only usernames',
      lines('Last Name,First Name,Username,Student ID', 'Byron,Ada,abyron,'),
      ['Ada Byron|abyron|'],
    ],
    [
      'Brightspace',
      lines(
        'OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator',
        '#007,#abyron,Byron,Ada,ada@example.org,#',
        '#042,#zdijk,van Dijk,Zoë,zoe@example.org,#',
      ),
      BOTH,
    ],
    ['Brightspace, with no names', lines('OrgDefinedId,End-of-Line Indicator', '#007,#'), ['|007|']],
    [
      'Google Classroom',
      lines(
        'Last Name,First Name,Email Address,Quiz',
        'Date,,,1-Oct',
        'Points,,,100',
        'Class average,,,90',
        'Byron,Ada,ada@example.org,90',
        'van Dijk,Zoë,zoe@example.org,',
      ),
      WITHOUT_IDS,
    ],
    [
      'Google Forms, sent twice by one student',
      lines(
        '"Timestamp","Username","What is your name?","Student number","Anything else?"',
        '"1/10 9:00","ada@example.org","Ada Byron ","007","Two\nlines"',
        '"1/10 9:01","zoe@example.org","Zoë van Dijk","042",""',
        '"1/10 9:02","Ada@example.org","ada byron","007",""',
      ),
      BOTH,
    ],
    [
      'Excel, with sep=, titles, blank rows and a total',
      lines(
        '\uFEFFsep=;',
        'GPUs, autumn;;',
        'Name;GPU 101;',
        ';;',
        'Name;Student ID;E-mail',
        'Byron, Ada;="007";ada@example.org',
        '',
        "van Dijk, Zoë;'042; zoe@example.org",
        'Total;2;',
      ),
      BOTH,
    ],
    ['a sheet whose “Name” is half of one', lines('Name;Vorname', 'Byron;Ada', 'van Dijk;Zoë'), NAMES],
    [
      'a sheet with a whole name and a half',
      lines('Name,First name', 'Ada Byron,Ada', 'Zoë van Dijk,Zoë'),
      NAMES,
    ],
    ['a list with staff', lines('Name,Role', 'Ada Byron,Student', 'Grace,Teacher', 'Zoë van Dijk,'), NAMES],
    ['names', 'Ada Byron\n\n  Zoë van Dijk', NAMES],
    ['names under a title, with bullets', 'My class:\n1. Ada Byron\n2. Zoë van Dijk', NAMES],
    ['names with the last first', 'Byron, Ada\nvan Dijk, Zoë', NAMES],
    ['two columns of names', 'Ada\tByron\nZoë\tvan Dijk', NAMES],
    ['a name that is also a heading', 'Ada\nSid', ['Ada||', 'Sid||']],
    ['a title that is also a heading', 'Students\nName\nAda Byron\nZoë van Dijk', NAMES],
    [
      'the same, with no headings',
      'Students\nAda Byron,ada@example.org\nZoë van Dijk,zoe@example.org',
      WITHOUT_IDS,
    ],
    ['addresses', 'ada@example.org\rzoe@example.org', EMAILS],
    ['addresses on one line', 'ada@example.org, zoe@example.org', EMAILS],
    ['a mail’s recipients', 'Byron, Ada <ada@example.org>; Zoë van Dijk <zoe@example.org>', WITHOUT_IDS],
    ['rows with no headings', '007,Ada Byron,ada@example.org\n042,Zoë van Dijk,zoe@example.org', BOTH],
    [
      'Canvas, with its columns moved',
      'Quiz,Student,ID\n10,Points Possible,\n9,Ada Byron,7',
      ['Ada Byron|7|'],
    ],
    ['a paste from a chat', '```csv\nName,ID\nAda,７.0\n```', ['Ada|7|']],
    ['a suffix', 'Name\n"King, Ada, Jr."\n"Ada Byron, III"', ['Ada King, Jr.||', 'Ada Byron, III||']],
    ['one column whose commas are not quoted', 'Name\nByron, Ada\nvan Dijk, Zoë', NAMES],
    ['spaces before quoted values', 'ID, Name\n007, "Byron, Ada"\n042, "van Dijk, Zoë"', WITHOUT_EMAILS],
    [
      'names that are also words',
      'Surname,First name,ID\nMean,Ada,1\nDate,Zoë,2',
      ['Ada Mean|1|', 'Zoë Date|2|'],
    ],
  ])('%s', (_, text, students) => expect(studentsIn(text)).toEqual(students));

  it('says which columns it read, and which lines it left out', () => {
    const { columns, notes } = readRoster(CANVAS);
    expect(columns).toEqual({ name: 'Student', studentId: 'SIS User ID', email: 'SIS Login ID' });
    expect(notes.map((note) => note.split(' was')[0])).toEqual([
      'Line 2, “Manual Posting”,',
      'Line 3, “Points Possible”,',
      'Line 6, “Test Student”,',
    ]);
  });

  it.each([
    ['', 'There are no students in it'],
    ['Name,Email\n', 'There are no students in it'],
    ['Name\nAda\nZo\uFFFD', /^Line 3: It is not UTF-8.*CSV UTF-8/],
    ['N\0a\0m\0e\0', /^Line 1: It is not UTF-8/],
    ['PK\x03\x04\0', /workbook.*CSV UTF-8/],
    ['Name,ID\n\nAda,1\n"Zoë,2\nGrace,3', /^Line 4: A quotation mark/],
    ['Name,Note\nAda,"open\nZoë,"closed" twice\nGrace,', /^Line 2: A quotation mark/],
    ['Name,ID\nByron, Ada,1', /^Line 2: It has 3 cells/],
    ['Name,Note,Email\nAda,"a\r\nb",ada@example.org\nZoë,,zoe', /^Line 4: “zoe” is not an email address/],
    ['Name,ID\nAda,1.23457E+11', /^Line 2: A spreadsheet has rounded/],
    ['Name,ID\nAda,#REF!', /^Line 2: .*spreadsheet’s error/],
    ['Name,ID\nAda,1\nZoë,1', /^Line 3: Zoë has the student ID “1”, as Ada on line 2/],
    ['Name,ID,Email\nAda,1,a@b.c\nAda,2,a@b.c', /^Line 3: Ada has the address/],
    [`Name\n${'a'.repeat(101)}`, /^Line 2: The name .* is longer than 100/],
    ['{"students": []}', /^Line 1: .* is not a name/],
    ['Ada, Zoë, Grace', /^Line 1: It is not clear.*one student on each line/],
    ['Imię,Adres\nAda,a@b.c\nZoë,z@b.c', /^Line 1: .*no heading that the lab knows/],
    ['Ada\n'.repeat(3001), '3000 rows at most'],
    ['a'.repeat(2 ** 21 + 1), /2.MiB at most/],
  ])('refuses a bad file with the cause (%#)', (text, cause) =>
    expect(() => readRoster(text)).toThrow(cause),
  );
});

describe('a seeded random roster', () => {
  const WORDS = ['Ada', 'Zoë', "O'Neil", 'van Dijk', '李', 'Ada "Al" B', 'می\u200Cنا', 'a;b', 'Ng-Byron'];

  function randomRoster(random) {
    const pick = (items) => items[Math.floor(random() * items.length)];
    const students = range(pick([1, 2, 8])).map((index) => ({
      'First name': pick(WORDS),
      Surname: pick(WORDS),
      'Student ID': `00${index}`,
      Email: `s${index}@example.org`,
      Comment: pick(['', 'a, b; c\td', 'two\nlines', '"']),
    }));
    const columns = Object.keys(students[0]).sort(() => random() - 0.5);
    const rows = [
      ...pick([[], [['Class list, autumn'], ['']]]),
      columns.map(pick([String, (heading) => ` ${heading.toUpperCase()} `])),
      ...students.flatMap((student) => [columns.map((column) => student[column]), ...pick([[], [['', '']]])]),
    ];
    const text = stringify(rows, {
      delimiter: pick([',', ';', '\t']),
      record_delimiter: pick(['\n', '\r\n']),
      quoted: pick([true, false]),
      quoted_match: '\n',
      bom: pick([true, false]),
    });
    return { students, text, pick };
  }

  it('reads the same however it was saved', () => {
    for (const seed of range(300)) {
      const { students, text } = randomRoster(seededRandom(seed));
      const expected = students.map((s) => `${s['First name']} ${s.Surname}|${s['Student ID']}|${s.Email}`);
      expect(studentsIn(text), text).toEqual(expected);
    }
  });

  it('is read or refused, and never crashes the reader, once it is damaged', () => {
    const outcomes = range(600).map((seed) => {
      const random = seededRandom(seed);
      const { text, pick } = randomRoster(random);
      const cut = Math.floor(random() * text.length);
      const damage = pick(['"', ',', '\n', '\t', '@', '', '\nsep="\n', '\uD800']);
      try {
        const { entries } = readRoster(text.slice(0, cut) + damage + text.slice(cut + pick([0, 1, 30])));
        return entries.every(({ name, studentId, email }) => name || studentId || email) ? 'read' : seed;
      } catch (error) {
        return error instanceof InputError ? 'refused' : error;
      }
    });
    expect(new Set(outcomes)).toEqual(new Set(['read', 'refused']));
  });
});
