// Who the dashboard says is stuck. The server runs in this process, so that its clock can be moved.
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { startServer } from '../../server/http/listen';
import { folderOf } from '../support/content';
import { client, scratchFolder } from '../support/lab';
import { moves, roomLesson } from '../support/room-lesson';

let server, instructor;
const leaving = new AbortController();

async function member(joining) {
  const browser = client(server.url);
  await browser.send('POST', '/join', joining);
  return browser;
}

beforeAll(async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const content = folderOf({ 'lessons/room.md': roomLesson() });
  server = await startServer({ class: true, host: '127.0.0.1', port: 0, data: scratchFolder(), content });
  instructor = await member({ code: new URL(server.links.instructorLink).hash.slice(1) });
  await instructor.send('PUT', '/machines/selected', { id: 'teaching-rig' });
});
afterAll(async () => {
  leaving.abort();
  await server.close();
  vi.useRealTimers();
});

async function seat(nickname) {
  const student = await member({ code: server.links.code, nickname });
  const row = async () =>
    (await instructor.send('GET', '/class')).body.roster.find((other) => other.nickname === nickname);
  let page;
  async function connect() {
    page = new AbortController();
    const listen = async () => {
      for await (const news of student.stream('/news', AbortSignal.any([page.signal, leaving.signal])))
        void news;
    };
    listen().catch(() => undefined);
    await expect.poll(row, { timeout: 20_000 }).toMatchObject({ online: true });
  }
  async function disconnect() {
    page.abort();
    await expect.poll(row, { timeout: 20_000 }).toMatchObject({ online: false });
  }
  async function stuckAfter(minutes) {
    await row();
    vi.setSystemTime(Date.now() + minutes * 60_000);
    return (await row()).stuck;
  }
  await connect();
  await moves(student).open();
  return { ...student, ...moves(student), row, connect, disconnect, stuckAfter };
}

it('flags someone who is idle on a first step, through a class run and their page’s own fetches', async () => {
  const student = await seat('Idle');
  expect(await student.stuckAfter(4)).toBeUndefined();
  expect(await student.stuckAfter(2)).toBe('nothing for 6 minutes');

  await instructor.send('POST', '/class/runs', { lesson: 'room', id: 'copy' });
  const classRun = async () => (await instructor.send('GET', '/class?lesson=room')).body.steps[1].classRun;
  await expect.poll(classRun, { timeout: 30_000 }).toMatchObject({ status: 'ok' });
  await student.open();
  expect(await student.stuckAfter(1)).toBe('nothing for 7 minutes');
  await student.guess();
  expect(await student.stuckAfter(0)).toBeUndefined();
});

it('does not flag someone for the time that they were away', async () => {
  const student = await seat('Away');
  await student.guess();
  await student.disconnect();
  expect(await student.stuckAfter(30)).toBeUndefined();
  await student.connect();
  await student.open();
  expect(await student.stuckAfter(1)).toBeUndefined();
  expect(await student.stuckAfter(4)).toBe('nothing for 5 minutes');
});

it('takes a hint, a run and the editing of a draft for work', async () => {
  const student = await seat('Busy');
  await student.guess();
  const { blocks } = (await student.send('GET', '/lessons/first-kernel')).body.lesson;
  const program = blocks.find(({ form }) => form?.type === 'program');
  const saveDraft = () => student.send('PUT', `/lessons/first-kernel/${program.id}/draft`, { text: '//' });
  for (const work of [saveDraft, () => student.run(), () => student.hint('why')]) {
    expect(await student.stuckAfter(5)).toBe('nothing for 5 minutes');
    await work();
    expect(await student.stuckAfter(0)).toBeUndefined();
  }
});

it('keeps wrong tries in view while another lesson is open, until the question is over', async () => {
  const student = await seat('Trying');
  await student.guess();
  await student.run();
  for (let tries = 0; tries < 3; tries++) await student.answer('why', 0);
  expect((await student.row()).stuck).toBe('3 wrong tries');
  await student.send('GET', '/lessons/your-machine');
  expect(await student.row()).toMatchObject({ lesson: 'your-machine', stuck: '3 wrong tries in Mine' });
  await student.answer('why', 1);
  expect((await student.row()).stuck).toBeUndefined();
});

it('does not flag someone who has finished', async () => {
  const student = await seat('Finished');
  await student.guess();
  const { facts } = await student.run();
  await student.answer('why', 1);
  await student.answer('twice', String(2 * facts.copyRate.value));
  await student.answer('fixed', '250');
  expect(await student.stuckAfter(20)).toBeUndefined();
  expect(await student.row()).toMatchObject({ stepsDone: 5, steps: 5 });
});

it('shows a student in a paper as at work on its lesson', async () => {
  const { row } = await seat('Assigned');
  const { classroom } = server.services;
  classroom.noteActivity(classroom.roster.student((await row()).id), 'week-1~lanes', 'opened');
  expect(await row()).toMatchObject({ lesson: 'lanes', assignment: 'week-1', section: 'In an assignment' });
});
