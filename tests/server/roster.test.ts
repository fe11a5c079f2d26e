// A roster, personal links, nicknames and removal, through the built server.
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { range } from '../../labs/basics/lists';
import { freePort, serveClass } from '../support/class';
import { client } from '../support/lab';

let lab, port;
beforeAll(async () => {
  port = await freePort();
  lab = await serveClass({ port });
});
afterAll(() => lab.stop());

const send = (...request) => lab.instructor.send(...request);
const importing = async (text, more) => (await send('POST', '/class/roster', { text, ...more })).body;
const everyone = async () => (await send('GET', '/class/roster')).body.students;
const codeOf = ({ link }) => new URL(link).hash.slice(1);
const joining = (body) => client(lab.url).send('POST', '/join', body);

async function enrolled(name, studentId) {
  const { students } = await importing(`Name,ID\n${name},${studentId}`);
  const student = students.find((other) => other.studentId === studentId);
  return { ...student, browser: await lab.member({ code: codeOf(student) }) };
}

async function firstGuess(browser) {
  const { lesson, work } = (await browser.send('GET', '/lessons/your-machine')).body;
  const { id } = lesson.blocks.find(({ kind }) => kind === 'predict');
  return {
    value: work.guesses[id],
    lock: (value) => browser.send('POST', `/lessons/your-machine/${id}/guess`, { value }),
  };
}

describe('a roster', () => {
  const FILE = 'Name,Student ID,Email\nAda Byron,007,ada@example.org\n=Zoë,042,\n';

  it('changes nothing in a preview, or when a line is wrong', async () => {
    expect(await importing(FILE, { preview: true })).toMatchObject({ added: 2, students: [] });
    expect((await importing(`${FILE}Grace,9,grace`)).error).toMatchObject({
      code: 'bad-roster',
      message: expect.stringContaining('Line 4'),
    });
    const crowd = range(1001).map((number) => `Student ${number}`);
    expect((await importing(crowd.join('\n'))).error.message).toContain('a class has 1000 at most');
    expect(await everyone()).toEqual([]);
  });

  it('gives each student a link that signs them in, even to a closed class', async () => {
    await send('PATCH', '/class', { closed: true });
    const { students, ...outcome } = await importing(FILE);
    expect(outcome).toMatchObject({ added: 2, updated: 0, unchanged: 0 });
    expect(students[0]).toMatchObject({ name: 'Ada Byron', studentId: '007', email: 'ada@example.org' });
    expect(students[0].link).toMatch(new RegExp(`:${port}/#\\w{12}$`));
    const ada = await lab.member({ code: codeOf(students[0]) });
    await send('PATCH', '/class', { closed: false });
    expect((await ada.send('GET', '/me')).body).toMatchObject({ role: 'student', nickname: 'Ada Byron' });
    expect((await ada.send('GET', '/class/roster')).status).toBe(403);
    expect((await ada.send('POST', '/class/roster', { text: FILE })).status).toBe(403);
    expect((await ada.send('POST', `/class/students/${students[1].id}/link`)).status).toBe(403);
  });

  it('saves the links as CSV, which imports again as it was', async () => {
    const { body: csv } = await send('GET', '/class/roster?format=csv');
    const [ada, zoe] = await everyone();
    expect(parse(csv, { bom: true, columns: true })).toMatchObject([
      { name: 'Ada Byron', student_id: '007', email: 'ada@example.org', link: ada.link },
      { name: "'=Zoë", student_id: '042', email: '', link: zoe.link },
    ]);
    expect(await importing(csv)).toMatchObject({ added: 0, updated: 0, unchanged: 2 });
  });

  it('keeps links when it is imported again, and says who is missing from it', async () => {
    const [ada, zoe] = await everyone();
    const outcome = await importing('Name,Student ID\nGrace,9\nAda King,007');
    expect(outcome).toMatchObject({ added: 1, updated: 1, absent: [{ id: zoe.id }] });
    expect(outcome.students).toMatchObject([{ ...ada, name: 'Ada King' }, zoe, { name: 'Grace' }]);
    expect(outcome.notes).toContain('Not in this file, but still in the class: =Zoë.');
  });

  it('takes in a student who had joined by nickname, with their work', async () => {
    const early = await lab.student('early bird');
    await (await firstGuess(early)).lock(12);
    const { browser } = await enrolled('Early Bird', '11');
    expect((await firstGuess(browser)).value).toBe(12);
    expect((await early.send('GET', '/me')).body.nickname).toBe('Early Bird');
  });

  it('points a nickname that is on it to the personal link', async () => {
    for (const nickname of ['ada king', 'Ada@example.org', '007']) {
      const { status, body } = await joining({ code: lab.code, nickname });
      expect([status, body.error.message]).toEqual([409, expect.stringContaining('personal link')]);
    }
  });
});

describe('a link that is replaced', () => {
  it('signs the old devices out, and keeps the work', async () => {
    const { browser, ...old } = await enrolled('Leaky', '12');
    await (await firstGuess(browser)).lock(13);
    const { body: fresh } = await send('POST', `/class/students/${old.id}/link`);
    expect((await browser.send('GET', '/me')).body.error).toEqual({
      code: 'not-joined',
      message: expect.any(String),
    });
    expect((await joining({ code: codeOf(old) })).body.error.code).toBe('wrong-code');
    expect((await firstGuess(await lab.member({ code: codeOf(fresh) }))).value).toBe(13);
  });
});

describe('a removed student', () => {
  it('is told so, also after a crash, and comes back with their work when imported again', async () => {
    const { browser, ...student } = await enrolled('Gone', '13');
    await (await firstGuess(browser)).lock(14);
    await send('DELETE', `/class/students/${student.id}`);
    const before = await everyone();
    await lab.stop('SIGKILL');
    lab = await serveClass({ port, data: lab.data });
    expect(await everyone()).toEqual(before);

    const told = {
      removed: true,
      message: expect.stringMatching(/instructor has removed you.*work is kept/),
    };
    expect(await browser.send('GET', '/course')).toEqual({
      status: 401,
      body: { error: { code: 'not-joined', ...told } },
    });
    expect(await joining({ code: codeOf(student).toLowerCase(), nickname: 'Back' })).toEqual({
      status: 403,
      body: { error: { code: 'wrong-code', ...told } },
    });

    const outcome = await importing('Name,ID\nGone,13');
    expect(outcome).toMatchObject({ added: 1, students: [...before, student] });
    expect((await firstGuess(browser)).value).toBe(14);
  }, 60_000);

  it('can sign out, so that the next person at that computer is not told it', async () => {
    const { browser, id } = await enrolled('Leaver', '14');
    await send('DELETE', `/class/students/${id}`);
    expect((await browser.send('DELETE', '/me')).status).toBe(200);
    expect((await browser.send('GET', '/me')).body.error.removed).toBeUndefined();
  });
});

describe('a nickname', () => {
  it.each(['\u200B', '\u3164\u3164', '\u2800', '\u0301\u0302', '\u200D\uFE0F', '\u{E0041}\u00AD'])(
    'cannot be invisible (%#)',
    async (nickname) => {
      const { status, body } = await joining({ code: lab.code, nickname });
      expect([status, body.error.message]).toEqual([400, expect.stringContaining('cannot be seen')]);
    },
  );

  it('is taken if it differs from another only by what cannot be seen', async () => {
    await lab.student('Twin');
    for (const nickname of ['Tw\u200Bin', 'Twin\u3164', 'T\u200Dwin', '\u2800twin\uFE0F'])
      await expect(lab.student(nickname)).rejects.toThrow('That nickname is taken');
  });
});

it('signs an instructor out of one computer, and not of the others', async () => {
  const lectern = await lab.member({ code: new URL(lab.instructorLink).hash.slice(1) });
  const reply = await fetch(`${lab.url}/api/me`, { method: 'DELETE', headers: { cookie: lectern.cookie() } });
  const [name] = lectern.cookie().split('=');
  expect(reply.headers.get('Set-Cookie')).toContain(`${name}=; path=/; expires=Thu, 01 Jan 1970`);
  await lectern.send('DELETE', '/me');
  expect((await lectern.send('GET', '/class')).status).toBe(401);
  expect((await send('GET', '/class')).status).toBe(200);
});
